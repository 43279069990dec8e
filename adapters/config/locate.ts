// Finds the owner's files and their collector. Quick commands need no more, so neither YAML nor the schema is loaded.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { ConfigError } from './errors.ts';

const MAX_BYTES = 1024 * 1024;

/** Reads one of the owner's files. */
export function readText(file: string): string {
  try {
    if (statSync(file).size > MAX_BYTES) throw new Error('it is larger than 1 MiB');
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)).replace(/\r\n?/g, '\n');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw new ConfigError('config-missing', `${file} does not exist.`);
    throw new ConfigError('config-invalid', `${file} cannot be read: ${message}.`);
  }
}

export const resolvePath = (folder: string, path: string): string =>
  resolve(folder, path.replace(/^~(?=\/|$)/, homedir));

/** FNV-1a. It only tells paths apart, and `node:crypto` is slow to load. */
export const tagOf = (path: string): number =>
  Buffer.from(path).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0;

/** One folder per config file, named so that a person can tell whose it is. */
export function defaultHome(file: string): string {
  const real = join(realpathSync(dirname(file)), basename(file));
  const digest = tagOf(real).toString(16).padStart(8, '0');
  const state = process.env['XDG_STATE_HOME'] || join(homedir(), '.local', 'state');
  return resolve(state, 'pawl', `${basename(dirname(real)).replace(/[^\w.-]+/g, '-')}-${digest}`);
}

/** `HOST:PORT`, `[IPV6]:PORT` or a bare port. */
export function parseListen(value: string): { host: string; port: number } | undefined {
  const [, ipv6, host, port] = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]+))?:)?(\d{1,5})$/i.exec(value) ?? [];
  return Number(port) <= 65_535 ? { host: ipv6 ?? host ?? '127.0.0.1', port: Number(port) } : undefined;
}

/** The host at which this machine reaches a collector that listens on `host`. */
export const reachable = (host = '0.0.0.0'): string => (['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host);

interface Whereabouts {
  readonly home?: unknown;
  readonly listen?: unknown;
}

/** Reads the two keys where each is one plain word on a line of its own. Anything else is left to the parser. */
export function skim(text: string): Whereabouts | undefined {
  const entries = text
    .replace(/(?:^|[ \t])#.*/gm, '')
    .trimEnd()
    .split(/\n(?=\S)/)
    .filter((entry) => entry.trim() !== '');
  if (!entries.every((entry) => /^(?:\w+:|-)(?:\s|$)/.test(entry))) return undefined;
  const wanted = entries
    .filter((entry) => /^(?:home|listen):/.test(entry))
    .map((entry) => /^(\w+): +(?!null\s*$)((?:~\/|[\w./])[\w./:@+-]*(?<!:))\s*$/i.exec(entry)?.slice(1));
  return wanted.every((pair) => pair !== undefined) ? Object.fromEntries(wanted) : undefined;
}

async function parse(text: string, file: string): Promise<Whereabouts> {
  const { document, lineAt } = (await import('./source.ts')).parseSource(text);
  const [error] = document.errors;
  if (error) throw new ConfigError('config-invalid', `${file}, line ${lineAt(error.pos[0])}: ${error.message}`);
  return Object(document.toJS()) as Whereabouts;
}

/** The schema is not applied: a bad value elsewhere must not cut the owner off from running work. */
export async function findCollector(file: string): Promise<{ home: string; host: string }> {
  const text = readText(file);
  const { home, listen } = skim(text) ?? (await parse(text, file));
  return {
    home: typeof home === 'string' ? resolvePath(dirname(file), home.trim()) : defaultHome(file),
    host: reachable(parseListen(String(listen))?.host),
  };
}
