// The two sides of a pull request: GitHub's API, and the repository as git sees it.
import { contains, fetchTip, lookUp, receive, treeOf, type Clone } from '../../../adapters/git/index.ts';
import type { GitHub, ListedPull, PullRequest } from '../../../adapters/github/index.ts';
import type { PullFact } from '../../../core/work/pull/protocol.ts';
import { cloneOf } from '../../runner/ending.ts';
import type { Edges } from '../hub.ts';

export interface Site {
  readonly github: GitHub;
  readonly clone: Clone;
}

export const siteOf = ({ forge, settings }: Edges, signal: AbortSignal): Site => ({
  github: forge.client(signal),
  clone: { ...cloneOf(settings.current()), signal },
});

/** The clone, following the branch that the item's pull request comes from. */
export const topicOf = (clone: Clone, item: string): Clone => ({ ...clone, branch: `pawl/${item}` });

export const isMergedInto = ({ merged_at, base }: ListedPull, branch: string): boolean =>
  merged_at !== null && base.ref === branch;

/** What a merge made of `own`, the item's commit. GitHub's word is not enough: the branch must have it. */
export async function mergeFact(
  clone: Clone,
  { number, merge_commit_sha: commit, commits, base }: PullRequest,
  own: string | null,
): Promise<PullFact<'merged'>> {
  const tip = await fetchTip(clone);
  if (commit === null || !(await lookUp(clone, `${commit}^{commit}`)) || !(await contains(clone, tip, commit))) {
    throw new Error(`GitHub says that #${number} is merged, but "${clone.branch}" of ${clone.repo} lacks ${commit}.`);
  }
  // A rebase lands each commit by itself, and a review must see them all.
  const before = commits === 1 ? (await lookUp(clone, `${commit}^`))! : base.sha;
  if (own !== null) await receive(clone, own);
  const same = own !== null && (await lookUp(clone, `${own}^{tree}`)) === (await treeOf(clone, commit));
  return { type: 'merged', number, base: before, commit, sameTreeAs: same ? own : null };
}
