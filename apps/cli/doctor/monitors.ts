import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { readEnv, type Config, type Monitor } from '../../../adapters/config/index.ts';
import { mayNotRead } from '../../../adapters/monitors/index.ts';
import { hookOf, isFollowed, patienceOf, runProbe } from '../../collector/monitors/source.ts';
import { requireProgram } from '../installed.ts';
import type { Caveat, Check, Edge } from './check.ts';

const SHORTEST_SECRET = 16;

async function examine(config: Config, monitor: Monitor, signal: AbortSignal): Promise<string | Caveat> {
  if (monitor.kind === 'probe') {
    const { reports } = await runProbe(config, monitor, signal);
    return `The probe ran, and would raise ${reports.length || 'nothing'}.`;
  }
  if (isFollowed(monitor)) {
    const [program, ...options] = monitor.argv ?? ['journalctl'];
    const { stderr } = await promisify(execFile)(program!, [...options, '--lines=0'], {
      cwd: dirname(config.file),
      signal,
      timeout: 20_000,
    });
    if (mayNotRead(stderr)) throw new Error(stderr.trim());
  }
  const hook = hookOf(monitor);
  if (hook && hook.secret.length < SHORTEST_SECRET) {
    return { detail: 'Its secret is short enough to guess.', mend: 'Make one with `openssl rand -hex 32`.' };
  }
  if (patienceOf(monitor) === null) {
    return {
      detail: 'It gives no sign of life, so its fixes end as unverified.',
      mend: 'Give it a `heartbeat` or a `health` check.',
    };
  }
  return hook ? `It delivers to /hooks/${monitor.id}.` : 'Its journal can be read.';
}

/** Probes are run, since they only look. Remediations never are. */
export const monitors: Edge = (config) => [
  ...config.monitors.map((monitor): Check => ({
    name: `monitor ${monitor.id}`,
    mend: `Correct \`monitors.${monitor.id}\`. To read a journal, join the group systemd-journal.`,
    run: (signal) => examine(config, monitor, signal),
  })),
  ...config.remediations.map((remediation): Check => ({
    name: `remediation ${remediation.id}`,
    mend: `Correct \`remediations.${remediation.id}\`, or make the program executable with \`chmod +x\`.`,
    run: () => requireProgram(remediation.argv, readEnv(remediation).env),
  })),
];
