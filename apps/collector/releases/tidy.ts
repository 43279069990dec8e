import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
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

const LOOK_EVERY_MS = 50;
/** The order to stop is carried out beside this one, and may come just after it. */
const AWAIT_STOP_MS = 1_000;
const AWAIT_EXIT_MS = 20_000;

/** A runner that has reported, or been told to stop, has yet to exit. That is no failure, so it is given time. */
async function letRunnerLeave(folder: Folder, signal: AbortSignal | undefined): Promise<void> {
  const patience = (): number => ([folder.report, folder.stop].some(existsSync) ? AWAIT_EXIT_MS : AWAIT_STOP_MS);
  for (let waited = 0; isInUse(folder) && waited < patience(); waited += LOOK_EVERY_MS) {
    await sleep(LOOK_EVERY_MS, null, { signal });
  }
}

/** Removes every workspace that it safely can, and then rejects if any had to stay, so that it is tried again. */
export async function tidy(home: string, clone: Clone, attempts: readonly string[]): Promise<void> {
  const kept: string[] = [];
  for (const attempt of attempts) {
    const folder = folderOf(home, attempt);
    await letRunnerLeave(folder, clone.signal);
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
