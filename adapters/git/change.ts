// What is done to a change without checking it out.
import type { Change } from '../../core/attempt/order.ts';
import { anchor } from './clone.ts';
import { fields, local, text, type Clone } from './git.ts';

export const MAX_DIFF_BYTES = 2 * 1024 * 1024;

export interface Diff {
  readonly patch: string;
  /** The patch was cut short, at the end of a line. */
  readonly truncated: boolean;
}

/** A change on another base. The files in `conflicts` hold conflict markers, or both sides' versions. */
export interface Rebased extends Change {
  readonly conflicts: readonly string[];
}

export const treeOf = async (clone: Clone, commit: string): Promise<string> =>
  text(await local(clone, ['rev-parse', `${commit}^{tree}`]));

/** Makes one anchored commit of a tree on a base, or gives the base itself if that is its tree. */
export async function commitTree(
  clone: Clone,
  { tree, base, message }: { tree: string; base: string; message: string },
  env: NodeJS.ProcessEnv = {},
): Promise<string> {
  if (tree === (await treeOf(clone, base))) return base;
  const input = `${message.replaceAll('\0', '').trim()}\n`;
  const commit = text(await local(clone, ['commit-tree', '-p', base, tree], { input, env }));
  await anchor(clone, commit);
  return commit;
}

/** Carries a change onto another base by a three-way merge. The same arguments always give the same hash. */
export async function rebase(clone: Clone, change: Change, onto: string): Promise<Rebased> {
  if (change.base === onto) return { base: onto, commit: change.commit, conflicts: [] };
  const show = async (commit: string, format: string): Promise<string[]> =>
    text(await local(clone, ['log', '-1', `--format=${format}`, commit, '--'])).split('\0');
  const [[name, email, authored, committed, message = ''], [ontoCommitted]] = await Promise.all([
    show(change.commit, '%an%x00%ae%x00%aI%x00%ct%x00%B'),
    show(onto, '%ct'),
  ]);
  const env = {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_AUTHOR_DATE: authored,
    GIT_COMMITTER_DATE: `@${Math.max(Number(committed), Number(ontoCommitted))} +0000`,
  };

  // A stand-in with the new base's files and the old base as its parent makes the old base the merge base, even where
  // the branch was rewritten and no longer holds it.
  const standIn = text(await local(clone, ['commit-tree', '-p', change.base, '-m', onto, `${onto}^{tree}`], { env }));
  const merge = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', standIn, change.commit];
  const merged = await local(clone, merge, { accept: [1] });
  const [tree = '', ...paths] = fields(merged);
  // Some conflicts, such as a directory renamed two ways, belong to no one file.
  const conflicts = merged.code === 1 && paths.length === 0 ? ['.'] : paths;
  return { base: onto, commit: await commitTree(clone, { tree, base: onto, message }, env), conflicts };
}

export async function diff(clone: Clone, { base, commit }: Change, maxBytes = MAX_DIFF_BYTES): Promise<Diff> {
  const { bytes } = await local(clone, ['diff-tree', '--patch', '--find-renames', base, commit, '--'], { maxBytes });
  const truncated = bytes.length > maxBytes;
  const end = truncated ? bytes.lastIndexOf('\n', maxBytes - 1) + 1 : bytes.length;
  return { patch: bytes.toString('utf8', 0, end), truncated };
}
