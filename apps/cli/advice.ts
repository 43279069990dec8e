// What to do about an installation that is not ready.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { shellWord } from '../../core/shell.ts';

/** npm did not run the module's install script, or Node has been upgraded since. */
export const isSqliteUnbuilt = ({ message }: Error): boolean => /better_sqlite3\.node/.test(message);

/** `npm rebuild` acts on the folder that it is run in, which for a global install is not the user's. */
export function rebuildSqlite(): string {
  const root = join(createRequire(import.meta.url).resolve('better-sqlite3/package.json'), '../../..');
  return `\`cd ${shellWord(root)} && npm rebuild better-sqlite3\``;
}

/** In a project's subfolder, `pawl init` would start a second project. A config above is named, but never taken. */
export function findingAConfig(folder = process.cwd()): string {
  const parent = dirname(folder);
  if (parent === folder) return 'Run `pawl init` to write one, or name another with --config FILE.';
  const file = join(parent, 'pawl.yaml');
  return existsSync(file) ? `Run this in ${parent}, or add --config ${shellWord(file)}.` : findingAConfig(parent);
}
