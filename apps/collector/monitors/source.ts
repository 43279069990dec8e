// A configured monitor, as the adapter needs it: its secrets read, its probe run. Nothing here stores anything.
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ConfigError, readEnv, readText, type Config, type Monitor } from '../../../adapters/config/index.ts';
import { digest, readProbe, type Hook, type Lens, type Reading } from '../../../adapters/monitors/index.ts';
import { ask } from '../../../adapters/probe/ask.ts';
import { MINUTE_MS } from '../../../core/time.ts';
import { redactor } from '../../runner/redact.ts';
import { surroundings } from '../releases/production.ts';

export type ProbeMonitor = Extract<Monitor, { kind: 'probe' }>;
export type JournalMonitor = Extract<Monitor, { kind: 'journal' }>;

const DEFAULT_PATIENCE_MS = 3 * MINUTE_MS;
const MAX_SCRIPT_BYTES = 1024 * 1024;

function readSecret(file: string): string {
  const secret = readText(file).trim();
  if (/^[^\n]+$/.test(secret)) return secret;
  throw new ConfigError('config-invalid', `${file} must hold a secret, on one line.`);
}

/** Null for a monitor that is sent nothing. Throws a `ConfigError`. */
export function hookOf(monitor: Monitor): Hook | null {
  if (monitor.kind === 'probe' || monitor.secretFile === undefined) return null;
  const secret = readSecret(monitor.secretFile);
  if (monitor.kind !== 'grafana') return { ...monitor, secret };
  return { ...monitor, secret, signingKey: monitor.signingKeyFile ? readSecret(monitor.signingKeyFile) : null };
}

/** The secrets that a monitor's text might repeat: its own, and those that production was deployed with. */
function secretsOf(config: Config, monitor: Monitor): readonly string[] {
  const hook = hookOf(monitor);
  const own = monitor.kind === 'probe' ? readEnv(monitor).secrets : hook ? [hook.secret] : [];
  return [...own, (hook?.kind === 'grafana' && hook.signingKey) || '', ...deployedSecrets(config)];
}

/** A short value or a plain word, such as `production`, is a setting, and masking it would garble every message. */
function deployedSecrets({ deploy }: Config): readonly string[] {
  try {
    return deploy ? readEnv(deploy).secrets.filter((value) => !/^(?:.{0,7}|[a-z]{0,15})$/.test(value)) : [];
  } catch (error) {
    // A deploy reports this. It must not cost an alert.
    if (error instanceof ConfigError) return [];
    throw error;
  }
}

export const isFollowed = (monitor: Monitor): monitor is JournalMonitor =>
  monitor.kind === 'journal' && (monitor.argv !== undefined || monitor.units.length > 0);

/** How long after one sign of life the next may come. Null if the monitor gives none, so that quiet proves nothing. */
export function patienceOf(monitor: Monitor): number | null {
  if (monitor.kind === 'probe') return 2 * monitor.every + monitor.timeout;
  return monitor.heartbeat ?? (monitor.health || isFollowed(monitor) ? DEFAULT_PATIENCE_MS : null);
}

/** It changes whenever the probe does: its command or URL, its variables, or a script that the command names. */
function versionOf(config: Config, monitor: Monitor): string {
  if (monitor.kind !== 'probe') return monitor.kind;
  const scripts = (monitor.argv ?? []).map((word) => resolve(dirname(config.file), word)).filter(isScript);
  return digest(
    JSON.stringify([monitor.url, monitor.argv, monitor.env, scripts.map((file) => digest(readFileSync(file)))]),
  );
}

function isScript(file: string): boolean {
  try {
    const found = statSync(file);
    return found.isFile() && found.size <= MAX_SCRIPT_BYTES;
  } catch {
    return false;
  }
}

export function lensOf(config: Config, monitor: Monitor, known: Pick<Lens, 'repository' | 'userKey'>): Lens {
  const { text: redact } = redactor(secretsOf(config, monitor));
  const { id, severities } = monitor;
  const probe = versionOf(config, monitor);
  return { ...known, monitor: id, severities, components: config.components, redact, probe, now: Date.now() };
}

/** Rejects if the probe itself is broken. */
export async function runProbe(config: Config, monitor: ProbeMonitor, signal: AbortSignal): Promise<Reading> {
  const { id, url, argv, level, timeout } = monitor;
  const startedAt = Date.now();
  const reply = await ask((url ?? argv)!, { ...surroundings(config, monitor, signal), timeoutMs: timeout });
  return readProbe({ ...reply, monitor: id, kind: url ? 'url' : 'command', level, startedAt });
}
