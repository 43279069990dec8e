// The part of a tree that some globs match, as gitglossary(7) has them. No globs match nothing.
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { commitTree } from './change.ts';
import { fields, local, text, type Clone } from './git.ts';
import { transplant } from './snapshot.ts';

type Globs = readonly string[];

/** A glob that matches a folder takes in all that is below it. */
const pathspecs = (globs: Globs): string[] =>
  globs.map((glob) => glob.replace(/\/$/, '')).flatMap((glob) => [`:(glob)${glob}`, `:(glob)${glob}/**`]);

async function compare(clone: Clone, format: string, trees: [string, string], globs: Globs): Promise<string[]> {
  if (globs.length === 0) return [];
  return fields(await local(clone, ['diff-tree', '-r', '-z', format, ...trees, '--', ...pathspecs(globs)]));
}

export const changedWithin = (clone: Clone, from: string, to: string, globs: Globs): Promise<string[]> =>
  compare(clone, '--name-only', [from, to], globs);

/** The mode, hash and name of each file. */
export async function listPart(clone: Clone, commit: string, globs: Globs): Promise<string[]> {
  const nothing = text(await local(clone, ['hash-object', '-t', 'tree', '/dev/null']));
  return compare(clone, '--raw', [nothing, commit], globs);
}

/** A commit with the files of `onto`, but for that part, which is as `from` has it. It is `onto` if they agree. */
export async function graft(clone: Clone, onto: string, from: string, globs: Globs): Promise<string> {
  if ((await changedWithin(clone, onto, from, globs)).length === 0) return onto;
  const path = await mkdtemp(join(clone.dir, 'graft-'));
  try {
    const tree = await transplant({ clone, path, index: join(path, 'index') }, onto, from, onto, pathspecs(globs));
    return await commitTree(clone, { tree, base: onto, message: `Take ${globs.join(', ')} from ${from}` });
  } finally {
    await rm(path, { recursive: true, force: true });
  }
}
