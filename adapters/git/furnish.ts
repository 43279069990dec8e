// What a workspace holds besides the commit's files: a repository for the agent's own use, and the owner's copies.
import { existsSync } from 'node:fs';
import { copyFile, cp, lstat, mkdir, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Change } from '../../core/attempt/order.ts';
import { objectFormat } from './clone.ts';
import { identity } from './git.ts';
import { excludes, type Folder } from './snapshot.ts';

export interface Copy {
  /** An absolute path. */
  readonly from: string;
  /** A normalised path within the workspace. */
  readonly to: string;
}

async function put(file: string, lines: readonly string[], encoding: BufferEncoding = 'utf8'): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, lines.map((line) => `${line}\n`).join(''), encoding);
}

/** Git compares an index's age with its files' to notice edits made in the same instant, so a copy keeps its age. */
export async function copyIndex(from: string, to: string): Promise<void> {
  const [{ atime, mtime }] = await Promise.all([stat(from), copyFile(from, to)]);
  await utimes(to, atime, mtime);
}

/**
 * Gives the folder a detached HEAD in a repository that borrows the clone's objects and shares nothing else. A tree
 * made by `git worktree add` would share the clone's config, hooks, stash and refs with every agent, and a
 * half-registered one breaks its siblings. The layout is that of gitrepository-layout(5).
 */
export async function lendHistory({ clone, path, index }: Folder, { base, commit }: Change): Promise<void> {
  const git = join(path, '.git');
  const shallow = join(clone.dir, 'shallow');
  await mkdir(git);
  await Promise.all([
    put(join(git, 'HEAD'), [commit]),
    put(join(git, 'refs/heads', clone.branch), [base]),
    put(join(git, 'objects/info/alternates'), [join(clone.dir, 'objects')]),
    put(join(git, 'config'), [
      '[core]\n\trepositoryformatversion = 1',
      `[extensions]\n\tobjectformat = ${objectFormat(commit)}`,
      `[user]\n\tname = ${identity.name}\n\temail = ${identity.email}`,
    ]),
    copyIndex(index, join(git, 'index')),
    existsSync(shallow) && cp(shallow, join(git, 'shallow')),
  ]);
}

export const writeExcludes = (file: string, paths: readonly string[]): Promise<void> =>
  put(file, excludes(paths), 'latin1');

export async function copyIn(folder: string, { from, to }: Copy): Promise<void> {
  if (!existsSync(from)) throw new Error(`workspace.copy: ${from} does not exist.`);
  // The commit may be an agent's, and a link in it could send a secret anywhere.
  for (let parent = dirname(to); parent !== '.'; parent = dirname(parent)) {
    const found = await lstat(join(folder, parent)).catch(() => null);
    if (found?.isSymbolicLink()) throw new Error(`workspace.copy: "${parent}" is a symbolic link in this commit.`);
  }
  const target = resolve(folder, to);
  await rm(target, { recursive: true, force: true });
  await cp(from, target, { recursive: true, dereference: true });
}
