// A workspace for the owner's own hands. It is never overwritten or removed, and each submission takes what is new in it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Change, Order } from '../../core/attempt/order.ts';
import { commitTree, rebase, treeOf, type Rebased } from './change.ts';
import type { Copy } from './furnish.ts';
import { fields, local, run, type Clone } from './git.ts';
import { commitWorkspace, hasNotes, prepareWorkspace, readNotes, writeNotes } from './workspace.ts';

interface Owner {
  readonly item: string;
  readonly title: string;
}

/** Says whether the checkout has `commit`'s files, apart from edits: one that was there already may not. */
export async function openCheckout(
  clone: Clone,
  path: string,
  { item, title }: Owner,
  commit: string,
  copies: readonly Copy[],
): Promise<boolean> {
  if (hasCheckout(path)) {
    return (await treeOf(clone, (await readNotes(path)).start.base)) === (await treeOf(clone, commit));
  }
  const order = { item, attempt: 'checkout', role: 'builder', base: commit, change: null, task: { title } } as Order;
  await prepareWorkspace(clone, path, order, copies);
  // Their commits there are theirs.
  await run(['config', '--file', join(path, '.git/config'), '--remove-section', 'user']);
  return true;
}

export const hasCheckout = (path: string): boolean => existsSync(path) && hasNotes(path);

export interface Submission extends Rebased {
  /** Call once it is accepted, so that the next one starts from here. */
  accept(): Promise<void>;
}

/** The work, with the edits made since the last submission, as one anchored commit on its base. Null if there are none. */
export async function submission(clone: Clone, path: string, work: Rebased): Promise<Submission | null> {
  const edits = await commitWorkspace(clone, path);
  if (edits.commit === edits.base) return null;
  const notes = await readNotes(path);
  const { commit: edited, conflicts } = await rebase(clone, edits, work.commit);
  const message = `${notes.title}\n\nWith the owner's edits.\n\n${notes.trailers}`;
  const commit = await commitTree(clone, { tree: await treeOf(clone, edited), base: work.base, message });
  const start: Change = { base: edits.commit, commit: edits.commit };
  return {
    base: work.base,
    commit,
    conflicts: [...new Set([...conflicts, ...(await stillMarked(clone, commit, work.conflicts))])],
    accept: () => writeNotes(path, { ...notes, start }),
  };
}

async function stillMarked(clone: Clone, commit: string, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const search = ['--literal-pathspecs', 'grep', '-lz', '-e', '^<<<<<<< ', commit, '--', ...paths];
  return fields(await local(clone, search, { accept: [1] })).map((found) => found.slice(commit.length + 1));
}
