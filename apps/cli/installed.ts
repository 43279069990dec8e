// What this machine has: programs, and the logins of agent CLIs. A login's secret is never opened.
import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { variablesFor, vendors, type Vendor } from '../../adapters/agents/vendors.ts';

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function isInstalled(program: string, path = process.env['PATH'] ?? ''): boolean {
  const candidates = program.includes('/') ? [program] : path.split(delimiter).map((folder) => join(folder, program));
  return candidates.some(isExecutable);
}

/** A login kept in the system's keychain leaves no file, so then the CLI is asked. That calls no model. */
export function isLoggedIn(
  vendor: Vendor,
  home: string,
  [program = vendor, ...words]: readonly string[] = [],
): boolean {
  const { credentials, status } = vendors[vendor];
  if (!existsSync(home)) return false;
  if (existsSync(join(home, credentials))) return true;
  const { PATH, HOME, USER } = process.env;
  const env = { PATH, HOME, USER, ...variablesFor(vendor, home) };
  return spawnSync(program, [...words, ...status], { env, stdio: 'ignore', timeout: 20_000 }).status === 0;
}

/** Throws unless the command could be started with these variables. */
export function requireProgram([program = '']: readonly string[], env: Readonly<Record<string, string>>): string {
  if (isInstalled(program, env['PATH'])) return `${program} can be run.`;
  throw new Error(`${program} is not ${program.includes('/') ? 'an executable file' : 'on PATH'}.`);
}
