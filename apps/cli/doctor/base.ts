// Setup and checks on the tip of the branch, run by the runner's own code, exactly as an attempt would run them.
import { randomUUID } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import type { Config } from '../../../adapters/config/index.ts';
import { removeWorkspace } from '../../../adapters/git/index.ts';
import type { Order, Report } from '../../../core/attempt/index.ts';
import { cloneOf } from '../../runner/ending.ts';
import { folderOf } from '../../runner/folder.ts';
import { perform } from '../../runner/perform.ts';
import { limitsOf } from '../../runner/spec.ts';
import type { Edge } from './check.ts';

const LINES_SHOWN = 20;

const task = {
  title: 'doctor',
  description: '',
  acceptance: [],
  conversation: [],
  summary: null,
  trouble: null,
  untrusted: null,
  plain: true,
};

async function rehearse(config: Config, signal: AbortSignal): Promise<Report> {
  const attempt = `doctor-${randomUUID()}`;
  const order: Order = { attempt, item: 'doctor', role: 'checks', selection: null, base: null, change: null, task };
  const spec = { order, config, token: '', brief: null, limits: limitsOf(config, order) };
  const folder = folderOf(config.home, attempt);
  await mkdir(folder.path, { recursive: true, mode: 0o700 });
  try {
    return await perform(spec, folder, signal);
  } finally {
    await removeWorkspace(cloneOf(config), folder.workspace);
    await rm(folder.path, { recursive: true, force: true });
  }
}

/** The first line says which command failed, and the last ones why. */
function abridge(output: string): string {
  const [first = '', ...rest] = output.split('\n');
  return [first, ...rest.slice(-LINES_SHOWN)].join('\n');
}

export const base: Edge = (config) => [
  {
    name: 'setup and checks',
    needs: ['repository', 'sandbox'],
    mend: 'Correct `workspace` or `checks`. They run in a fresh copy of the branch with few variables, so name what else they need in `workspace.copy` or `workspace.env`.',
    async run(signal) {
      const report = await rehearse(config, signal);
      if (report.type === 'failed') throw new Error(abridge(report.detail));
      if (report.type === 'checked' && !report.result.passed) throw new Error(abridge(report.result.output));
      if (config.checks.length > 0) return `They pass on ${config.branch}.`;
      return {
        detail: 'There are no checks, so only the reviewer judges a change.',
        mend: 'Add `checks: [[npm, test]]`, or the like.',
      };
    },
  },
];
