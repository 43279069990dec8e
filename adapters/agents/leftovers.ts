// While a command runs, Claude Code's sandbox keeps empty read-only files in the workspace, so that the command cannot
// create settings such as `.bashrc` or `.vscode`. Killed, it leaves them there, and they would land as the agent's work.
import { lstat, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';

/** Git checks out no file read-only, so none of the project's own is taken for one. */
async function isPlaceholder(path: string): Promise<boolean> {
  const found = await lstat(path);
  return found.isFile() && found.size === 0 && (found.mode & 0o222) === 0;
}

export async function clearPlaceholders(workspace: string): Promise<void> {
  const entries = (await readdir(workspace, { withFileTypes: true })).filter(({ name }) => name.startsWith('.'));
  const own = entries.some((entry) => entry.name === '.claude' && entry.isDirectory());
  const inner = own ? (await readdir(join(workspace, '.claude'))).map((name) => join('.claude', name)) : [];
  for (const name of [...entries.map((entry) => entry.name), ...inner]) {
    if (await isPlaceholder(join(workspace, name))) await rm(join(workspace, name));
  }
}
