// The life of an attempt's folder: prepare, discount what setup did, commit, remove. Every step is given only the
// path, and finds the rest in the notes beside it, so another process can finish what a dead runner began.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import type { Change, Order } from '../../core/attempt/order.ts';
import { isWriter } from '../../core/attempt/roles.ts';
import { commitTree, rebase, treeOf, type Rebased } from './change.ts';
import { anchor, fetchTip, lookUp, obtain } from './clone.ts';
import { copyIn, copyIndex, lendHistory, writeExcludes, type Copy } from './furnish.ts';
import { GitError, type Clone } from './git.ts';
import { inFolder, rawPath, stageNew, stageTracked, strays, transplant, writeTree, type Folder } from './snapshot.ts';

/** What is needed to commit a writer's folder. No other role has notes, so nothing it changes can land. */
export interface Notes {
  readonly start: Change;
  readonly title: string;
  readonly trailers: string;
  /** Paths that are never committed. */
  readonly omitted: readonly string[];
  /** The tracked files as setup left them, if it changed any. */
  readonly afterSetup: string | null;
}

const exec = promisify(execFile);

const notesDir = (path: string): string => `${path}.pawl`;
const notesFile = (path: string): string => join(notesDir(path), 'notes.json');
const folderAt = (clone: Clone, path: string): Folder => ({ clone, path, index: join(notesDir(path), 'index') });

export const hasNotes = (path: string): boolean => existsSync(notesFile(path));

export const readNotes = async (path: string): Promise<Notes> =>
  JSON.parse(await readFile(notesFile(path), 'utf8')) as Notes;

export async function writeNotes(path: string, notes: Notes): Promise<void> {
  await writeFile(`${notesFile(path)}.new`, JSON.stringify(notes));
  await rename(`${notesFile(path)}.new`, notesFile(path));
}

/** The ref that holds what was last committed from a workspace. */
export const workspaceRef = (path: string): string =>
  `refs/pawl/workspaces/${basename(path).replaceAll(/[^\w.-]|^\.|\.(?=\.|$|lock$)/g, '_')}`;

async function startOf(clone: Clone, { role, base, change }: Order): Promise<Rebased> {
  for (const commit of [base, change?.commit]) {
    if (commit && !(await obtain(clone, commit))) throw new GitError(`${clone.repo} has no commit ${commit}.`);
  }
  if (change && !isWriter(role)) return { ...change, conflicts: [] };
  const onto = base ?? (await fetchTip(clone));
  return change ? rebase(clone, change, onto) : { base: onto, commit: onto, conflicts: [] };
}

/**
 * Fills the folder at an absolute path with what the order asks for, and says what that is. A deploy gets an export,
 * with no `.git`. Every other role gets a detached work tree, which needs to read the clone's `objects` folder.
 */
export async function prepareWorkspace(
  clone: Clone,
  path: string,
  order: Order,
  copies: readonly Copy[] = [],
): Promise<Rebased> {
  const { base, commit, conflicts } = await startOf(clone, order);
  await removeWorkspace(clone, path);
  await Promise.all([path, notesDir(path)].map((dir) => mkdir(dir, { recursive: true })));

  const folder = folderAt(clone, path);
  await inFolder(folder, ['read-tree', '--reset', '-u', commit]);
  for (const copy of copies) await copyIn(path, copy);
  const omitted = copies.map(({ to }) => rawPath(to));
  if (order.role !== 'deploy') {
    await lendHistory(folder, { base, commit });
    await writeExcludes(join(path, '.git/info/exclude'), omitted);
  }
  if (isWriter(order.role)) {
    const title = order.task.title.replaceAll(/\s+/g, ' ');
    const trailers = `Pawl-Item: ${order.item}\nPawl-Attempt: ${order.attempt}`;
    await writeNotes(path, { start: { base, commit }, title, trailers, omitted, afterSetup: null });
  }
  return { base, commit, conflicts };
}

/** Call after `workspace.setup` and before the agent, so that what setup made or changed is not the agent's work. */
export async function discountSetup(clone: Clone, path: string): Promise<void> {
  if (!hasNotes(path)) return;
  const notes = await readNotes(path);
  const folder = folderAt(clone, path);
  await stageTracked(folder, notes.omitted);
  const [made, tree, startTree] = await Promise.all([
    strays(folder),
    writeTree(folder),
    treeOf(clone, notes.start.commit),
  ]);
  await writeNotes(path, {
    ...notes,
    omitted: [...notes.omitted, ...made],
    afterSetup: tree === startTree ? null : tree,
  });
}

/** What was edited after setup, and yet is never committed: the owner's copies and the files that setup made. */
export async function editsLeftOut(path: string): Promise<string[]> {
  const [{ omitted }, { mtimeMs: setUpAt }] = await Promise.all([readNotes(path), stat(notesFile(path))]);
  const isEdited = (raw: string): boolean => {
    const file = Buffer.from(`${rawPath(path)}/${raw}`, 'latin1');
    if (!existsSync(file)) return false;
    const found = lstatSync(file);
    if (!found.isDirectory()) return found.mtimeMs > setUpAt;
    return readdirSync(file, 'latin1').some((name) => name !== '.git' && isEdited(join(raw, name)));
  };
  return [...new Set(omitted)].filter(isEdited).map((raw) => Buffer.from(raw, 'latin1').toString());
}

async function readTree(clone: Clone, path: string, { start, omitted, afterSetup }: Notes): Promise<string> {
  // A folder that is gone holds nothing newer than the work it began with.
  if (!existsSync(path)) return treeOf(clone, start.commit);
  // On a copy of the index, neither a rival nor a lock left by a crash is in the way.
  const folder = { clone, path, index: join(notesDir(path), randomUUID()) };
  try {
    await copyIndex(folderAt(clone, path).index, folder.index);
    await stageTracked(folder, omitted);
    await stageNew(folder, omitted);
    const tree = await writeTree(folder);
    return afterSetup === null ? tree : await transplant(folder, afterSetup, tree, start.commit);
  } finally {
    await rm(folder.index, { force: true });
  }
}

/**
 * Makes one anchored commit on the base from a writer's files, or gives the base if they are the base's. While the
 * files stay the same, so does the answer.
 */
export async function commitWorkspace(clone: Clone, path: string, summary = ''): Promise<Change> {
  const notes = await readNotes(path);
  const { base } = notes.start;
  const ref = workspaceRef(path);
  const [tree, saved] = await Promise.all([readTree(clone, path, notes), lookUp(clone, ref)]);
  if (saved && (await treeOf(clone, saved)) === tree && (await lookUp(clone, `${saved}^`)) === base) {
    return { base, commit: saved };
  }
  const message = [notes.title, summary.trim(), notes.trailers].filter(Boolean).join('\n\n');
  const commit = await commitTree(clone, { tree, base, message });
  if (commit !== base) await anchor(clone, commit, ref);
  return { base, commit };
}

/** Removes a workspace in which nothing runs. A writer's files are committed first; if that fails, they stay. */
export async function removeWorkspace(clone: Clone, path: string): Promise<void> {
  if (!existsSync(path) && !existsSync(notesDir(path))) return;
  if (existsSync(path) && hasNotes(path)) await commitWorkspace(clone, path);
  // The notes go first, so that a half-removed folder is never taken for work.
  await rm(notesFile(path), { force: true });
  // Node's own removal holds every name in memory, and a workspace can have hundreds of thousands.
  const remove = (): Promise<unknown> => exec('rm', ['-rf', path, notesDir(path)]);
  await remove().catch(async () => {
    // Some build tools, Go's for one, leave read-only folders.
    await exec('chmod', ['-R', 'u+rwX', path]);
    await remove();
  });
}
