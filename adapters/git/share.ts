// Commits that have not landed go from one machine's clone to another's through the remote, beside its branches.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Change } from '../../core/attempt/index.ts';
import { obtain, refOf } from './clone.ts';
import { GitError, remote, type Clone } from './git.ts';

/** Two seats may push the same ref at once, and a network has bad moments. */
const PAUSES_MS = [200, 1000, 5000];

async function push(clone: Clone, refspecs: readonly string[], [pause, ...later] = PAUSES_MS): Promise<void> {
  try {
    await remote(clone, ['push', '--quiet', '--no-signed', '--recurse-submodules=no', '--', clone.repo, ...refspecs]);
  } catch (error) {
    if (!(error instanceof GitError) || pause === undefined) throw error;
    await sleep(pause, null, { signal: clone.signal });
    await push(clone, refspecs, later);
  }
}

/** Puts a change where other clones can obtain it. It does nothing for a clone that is the only one. */
export async function share(clone: Clone, { base, commit }: Change): Promise<void> {
  if (clone.shared && commit !== base) await push(clone, [`${commit}:${refOf(commit)}`]);
}

/** Fetches a commit that another clone may have made. */
export async function receive(clone: Clone, commit: string): Promise<void> {
  if (clone.shared) await obtain(clone, commit);
}

export async function unshare(clone: Clone, commits: readonly string[]): Promise<void> {
  const deletions = commits.map((commit) => `:${refOf(commit)}`);
  if (clone.shared && commits.length > 0) await push(clone, deletions);
}
