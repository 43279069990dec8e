import { compact, removeWorkspace, type Clone } from '../../../adapters/git/index.ts';
import { isAlive, type Identity } from '../../../adapters/process/index.ts';
import { readJson } from '../../runner/files.ts';
import { folderOf, type Folder } from '../../runner/folder.ts';
import { hasRunner } from '../attempts/look.ts';

/** An agent can outlive a runner that was killed, so both are looked for. */
function isInUse(folder: Folder): boolean {
  const group = readJson<Identity>(folder.group);
  return hasRunner(folder) || (group !== null && isAlive(group));
}

/** Removes every workspace that it safely can, and then rejects if any had to stay, so that it is tried again. */
export async function tidy(home: string, clone: Clone, attempts: readonly string[]): Promise<void> {
  const kept: string[] = [];
  for (const attempt of attempts) {
    const folder = folderOf(home, attempt);
    if (isInUse(folder)) kept.push(`${folder.workspace}: it is still in use`);
    else
      await removeWorkspace(clone, folder.workspace).catch((error: Error) =>
        kept.push(`${folder.workspace}: ${error.message}`),
      );
    clone.signal?.throwIfAborted();
  }
  if (kept.length > 0) throw new Error(`These workspaces were kept.\n${kept.join('\n')}`);
  // An item that never ran, such as each of thousands of imported ones, has added nothing to the clone.
  if (attempts.length > 0) await compact(clone);
}
