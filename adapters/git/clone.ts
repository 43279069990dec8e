// Pawl's own bare clone. Any number of processes use it at once, and any of them may be killed, so nothing here takes
// a lock that outlives its holder: the clone appears by a rename, and a commit's ref is named after its hash.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { GitError, local, remote, run, text, type Clone } from './git.ts';

/** The ref that keeps a commit for good. */
export const refOf = (commit: string): string => `refs/pawl/commits/${commit}`;

export const objectFormat = (commit: string): string => (commit.length === 64 ? 'sha256' : 'sha1');

/** The full hash that a revision names, or null if the clone lacks it. */
export async function lookUp(clone: Clone, revision: string): Promise<string | null> {
  if (!existsSync(join(clone.dir, 'HEAD'))) return null;
  return text(await local(clone, ['rev-parse', '--quiet', '--verify', revision], { accept: [1] })) || null;
}

export async function anchor(clone: Clone, commit: string, ref = refOf(commit)): Promise<void> {
  try {
    await local(clone, ['update-ref', ref, commit]);
  } catch (error) {
    // Git has waited for the lock, so its holder was killed; and a live one would only be writing the same hash.
    if (!(error instanceof GitError && error.message.includes('File exists'))) throw error;
    await rm(join(clone.dir, `${ref}.lock`), { force: true });
    await local(clone, ['update-ref', ref, commit]);
  }
}

export async function create({ dir }: Clone, format: string): Promise<void> {
  if (existsSync(join(dir, 'HEAD'))) return;
  await mkdir(dirname(dir), { recursive: true });
  const draft = await mkdtemp(`${dir}.new-`);
  try {
    const env = { GIT_DEFAULT_REF_FORMAT: 'files' };
    await run(['init', '--quiet', '--bare', '--template=', `--object-format=${format}`, draft], { env });
    await rename(draft, dir);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    if (existsSync(join(dir, 'HEAD'))) return;
    throw existsSync(dir) ? new GitError(`${dir} is not a git repository. Move it away and try again.`) : error;
  }
}

/** Asks the remote where the branch is, if it has it. Nothing is fetched or written. */
export async function findTip(clone: Clone): Promise<string | null> {
  const ref = `refs/heads/${clone.branch}`;
  const listing = text(await remote(clone, ['ls-remote', '--heads', '--', clone.repo, ref], { timeoutMs: 60_000 }));
  const [tip] =
    listing
      .split('\n')
      .find((line) => line.endsWith(`\t${ref}`))
      ?.split('\t') ?? [];
  return tip ?? null;
}

export async function remoteTip(clone: Clone): Promise<string> {
  const tip = await findTip(clone);
  if (tip === null) throw new GitError(`${clone.repo} has no branch "${clone.branch}".`);
  return tip;
}

/** The tip of the branch now, with all its history in the clone. */
export async function fetchTip(clone: Clone): Promise<string> {
  const tip = await remoteTip(clone);
  // Only a ref proves that a commit came whole: an interrupted fetch can leave one without its files.
  if (await lookUp(clone, refOf(tip))) return tip;
  await create(clone, objectFormat(tip));
  await fetchCommit(clone, tip);
  return tip;
}

async function fetchCommit(clone: Clone, commit: string): Promise<void> {
  const quietly = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-auto-gc', '--no-recurse-submodules'];
  await remote(clone, ['fetch', ...quietly, '--update-shallow', '--', clone.repo, commit]);
  await anchor(clone, commit);
}

const isShared = async (clone: Clone, commit: string): Promise<boolean> =>
  text(await remote(clone, ['ls-remote', '--', clone.repo, refOf(commit)], { timeoutMs: 60_000 })).startsWith(commit);

/** Whether the repository has the commit. The branch is fetched if the clone does not. */
export async function obtain(clone: Clone, commit: string): Promise<boolean> {
  if (await lookUp(clone, refOf(commit))) return true;
  await fetchTip(clone);
  if ((await lookUp(clone, `${commit}^{commit}`)) === commit) return true;
  if (!clone.shared || !(await isShared(clone, commit))) return false;
  await fetchCommit(clone, commit);
  return true;
}

/** Whether `commit` is `ancestor` or descends from it. Both must be in the clone. */
export async function contains(clone: Clone, commit: string, ancestor: string): Promise<boolean> {
  if (commit === ancestor) return true;
  return (await local(clone, ['merge-base', '--is-ancestor', ancestor, commit], { accept: [1] })).code === 0;
}

/** Packs the clone once git thinks it worthwhile. No object is ever dropped: a workspace may be borrowing it. */
export async function compact(clone: Clone): Promise<void> {
  if (!existsSync(join(clone.dir, 'HEAD'))) return;
  await local(clone, ['gc', '--auto', '--quiet', '--cruft', '--prune=never']);
}
