import { isAbsolute, join } from 'node:path';
import { parse } from 'dotenv';
import { ConfigError } from './errors.ts';
import type { Config } from './load.ts';
import { readText } from './locate.ts';
import type { Monitor } from './monitors.ts';

export interface Environment {
  readonly env: Readonly<Record<string, string>>;
  /** The values that came from the file. Logs must not show them. */
  readonly secrets: readonly string[];
}

/** A section's variables: its `envFile`, read now, with its `env` on top. Throws a `ConfigError`. */
export function readEnv(section: { env: Environment['env']; envFile?: string | undefined }): Environment {
  const filed = section.envFile === undefined ? {} : readEnvFile(section.envFile);
  return { env: { ...filed, ...section.env }, secrets: Object.values(filed).filter(Boolean) };
}

/** A comment, or one assignment whose quotes are closed and whose bare value has no `#` that would cut it short. */
const ENTRY =
  /^[ \t]*(?:(?:export[ \t]+)?[\w.-]+[ \t]*=[ \t]*(?:"(?:\\"|[^"])*"|'[^']*'|`[^`]*`|(?:[^\s"'`#][^\n#]*?)?(?=[ \t]#|[ \t]*$)))?[ \t]*(?:#.*)?$/gm;

function readEnvFile(file: string): Record<string, string> {
  const text = readText(file);
  // The parser skips what it cannot read. A secret lost that way would only show as a failed deploy.
  const unread = text.replace(ENTRY, (entry) => entry.replace(/[^\n]+/g, '')).split('\n');
  const line = unread.findIndex((rest) => rest.trim() !== '') + 1;
  if (line === 0) return parse(text);
  const advice = 'expected NAME=value. Close every quote, and quote a value that holds a #.';
  throw new ConfigError('config-invalid', `${file}, line ${line}: ${advice}`);
}

/** The files that hold what a monitor proves itself with, or what its probe needs. */
const secretFilesOf = (monitor: Monitor): string[] =>
  (monitor.kind === 'probe'
    ? [monitor.envFile]
    : [monitor.secretFile, monitor.kind === 'grafana' ? monitor.signingKeyFile : undefined]
  ).filter((file) => file !== undefined);

/** The files and folders that the config names and that code written by an agent must not read. */
export const secretPaths = (config: Config): string[] =>
  [
    config.home,
    // A checkout's remote URLs can hold credentials.
    isAbsolute(config.repo) ? join(config.repo, '.git/config') : undefined,
    config.deploy?.envFile,
    config.kanboard?.tokenFile,
    config.github?.tokenFile,
    config.notify?.urlFile,
    config.workspace.envFile,
    ...config.agents.flatMap((agent) => [agent.envFile, ...agent.accounts.map(({ home }) => home)]),
    ...config.monitors.flatMap(secretFilesOf),
    ...config.remediations.map(({ envFile }) => envFile),
    ...config.harnesses.flatMap(({ home, tokenFile }) => [home, tokenFile]),
  ].filter((path) => path !== undefined);
