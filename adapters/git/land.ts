// Landing: a fast-forward of the branch by exactly one commit.
import { lstat } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { contains, fetchTip, lookUp } from './clone.ts';
import { fields, GitError, local, remote, run, text, type Clone } from './git.ts';

export type Landing = 'landed' | 'moved';

const protection =
  /protected branch|branch protection|GH006|GH013|repository rule|pull request|merge request|TF402455/i;

/** The first few paths, for a sentence. */
export const listPaths = (paths: readonly string[]): string =>
  paths.slice(0, 20).join(', ') + (paths.length > 20 ? ` and ${paths.length - 20} more` : '');

function localPath({ repo }: Clone): string | null {
  if (repo.startsWith('file://')) return fileURLToPath(repo);
  return isAbsolute(repo) ? repo : null;
}

/** The work tree of a local repository that has the branch checked out. */
async function checkoutOf(repo: string, { branch, signal }: Clone): Promise<string | null> {
  let tree = null;
  for (const field of fields(await run(['-C', repo, 'worktree', 'list', '--porcelain', '-z'], { signal }))) {
    if (field.startsWith('worktree ')) tree = field.slice('worktree '.length);
    if (field === `branch refs/heads/${branch}`) return tree;
  }
  return null;
}

/** Reads the owner's checkout as their own git would, without so much as refreshing its index. */
const inspect = async ({ signal }: Clone, checkout: string, args: string[]): Promise<string[]> =>
  fields(await run(args, { cwd: checkout, env: { GIT_OPTIONAL_LOCKS: '0', GIT_LITERAL_PATHSPECS: '1' }, signal }));

/** The owner's untracked files that the commit would write over. Git itself overwrites ignored ones without a word. */
async function inTheWay(clone: Clone, checkout: string, commit: string): Promise<string[]> {
  const list = ['diff-tree', '-r', '-t', '-z', '--name-only', '--diff-filter=A', `${commit}^`, commit];
  const added = fields(await local(clone, list));
  const folders = new Set(added.map((path) => dirname(path)));
  const occupied: string[] = [];
  for (const path of added) {
    const found = await lstat(join(checkout, path)).catch(() => null);
    if (found && !(found.isDirectory() && folders.has(path))) occupied.push(path);
  }
  return occupied.length > 0 ? inspect(clone, checkout, ['ls-files', '-z', '--others', '--', ...occupied]) : [];
}

async function requireClean(clone: Clone, checkout: string, commit: string): Promise<void> {
  const where = `"${clone.branch}" is checked out in ${checkout}`;
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=no', '--ignore-submodules'];
  const changed = await inspect(clone, checkout, status);
  if (changed.length > 0) {
    const paths = listPaths(changed.map((line) => line.slice('XY '.length)));
    throw new GitError(`${where}, which has uncommitted changes: ${paths}. Commit or stash them.`);
  }
  const taken = await inTheWay(clone, checkout, commit);
  if (taken.length > 0) {
    throw new GitError(`${where}, where untracked files would be overwritten: ${listPaths(taken)}. Move them away.`);
  }
}

async function push(clone: Clone, commit: string, tip: string): Promise<void> {
  const ref = `refs/heads/${clone.branch}`;
  // The commit's parent is the tip, so the lease allows nothing but that one fast-forward.
  const flags = ['--porcelain', '--no-signed', '--recurse-submodules=no', `--force-with-lease=${ref}:${tip}`];
  const path = localPath(clone);
  const checkout = path && (await checkoutOf(path, clone));
  if (checkout) await requireClean(clone, checkout, commit);
  if (path) {
    flags.push(`--receive-pack=git -c receive.denyCurrentBranch=${checkout ? 'updateInstead' : 'refuse'} receive-pack`);
  }

  clone.signal?.throwIfAborted();
  // Stopping halfway would leave the owner's checkout half updated.
  const call = { accept: [1], signal: checkout ? undefined : clone.signal };
  const pushed = await remote(clone, ['push', ...flags, '--', clone.repo, `${commit}:${ref}`], call);
  if (pushed.code === 0) return;
  const said = `${/^!\t.*\t(.*)$/m.exec(text(pushed))?.[1] ?? ''}\n${pushed.stderr}`.trim();
  const cause = protection.test(said)
    ? `Branch protection on "${clone.branch}" refused the push. Allow Pawl to push, or set "land: pull-request".`
    : `The push to "${clone.branch}" was refused.`;
  throw new GitError(`${cause}\n${said}`);
}

/** Null while the commit is exactly one step ahead of the tip. A branch that was wound back has moved, too. */
async function standing(clone: Clone, commit: string, tip: string): Promise<Landing | null> {
  if ((await lookUp(clone, `${commit}^`)) === tip) return null;
  return (await contains(clone, tip, commit)) ? 'landed' : 'moved';
}

/** Safe to repeat, also after the branch has moved on. A refusal is thrown, with its cause. */
export async function land(clone: Clone, commit: string): Promise<Landing> {
  const tip = await fetchTip(clone);
  const before = await standing(clone, commit, tip);
  if (before) return before;
  try {
    await push(clone, commit, tip);
    return 'landed';
  } catch (error) {
    // A push that reports failure may have arrived, or lost a race. Only the branch can tell.
    const after = await standing(clone, commit, await fetchTip(clone));
    if (after) return after;
    throw error;
  }
}
