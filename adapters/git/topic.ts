// A branch of Pawl's own, beside the one that it lands on. Other people may push to it too.
import { lookUp } from './clone.ts';
import { GitError, identity, local, remote, text, type Clone } from './git.ts';

/** Whether Pawl made the commit, here. One that a person amended has their name as its committer. */
export async function isOwn(clone: Clone, commit: string): Promise<boolean> {
  if ((await lookUp(clone, `${commit}^{commit}`)) === null) return false;
  return text(await local(clone, ['log', '-1', '--format=%ce', commit, '--'])) === identity.email;
}

/** Moves the clone's branch to any commit, but only from `from`. Null creates the branch. */
export async function replaceTip(clone: Clone, from: string | null, commit: string): Promise<void> {
  const ref = `refs/heads/${clone.branch}`;
  const flags = ['--porcelain', '--no-signed', '--recurse-submodules=no', `--force-with-lease=${ref}:${from ?? ''}`];
  const pushed = await remote(clone, ['push', ...flags, '--', clone.repo, `${commit}:${ref}`], { accept: [1] });
  if (pushed.code !== 0) {
    throw new GitError(`The push to "${clone.branch}" was refused.\n${text(pushed)}\n${pushed.stderr}`);
  }
}

/** Where two commits in the clone part ways. */
export const forkPoint = async (clone: Clone, one: string, other: string): Promise<string> =>
  text(await local(clone, ['merge-base', one, other]));
