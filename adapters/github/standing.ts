import { MAX_OBJECTION_CHARS, type PullStatus } from '../../core/work/pull/protocol.ts';
import { readChecks } from './checks.ts';
import type { GitHub } from './client.ts';
import type { PullRequest } from './pulls.ts';
import { readRequests } from './reviews.ts';

/** `unstable` is a failure among the checks that are not required. */
const MERGEABLE = ['clean', 'unstable', 'has_hooks'];

/** GitHub works it out in the background, after a push to either branch. */
export const isUndecided = ({ mergeable_state }: PullRequest): boolean => mergeable_state === 'unknown';

export const needsRebase = ({ mergeable_state }: PullRequest): boolean => ['behind', 'dirty'].includes(mergeable_state);

/** One that was pointed at another branch is as good as closed: merging it would land nothing here. */
export const isOpenOn = ({ state, base }: PullRequest, branch: string): boolean =>
  state === 'open' && base.ref === branch;

/** How an open pull request stands. Checks and reviews are judged here, since a token may have the right to skip them. */
export async function readStanding(github: GitHub, pull: PullRequest): Promise<PullStatus> {
  const { ci, failures } = await readChecks(github, pull.base.ref, pull.head.sha);
  const { standing, asked } = await readRequests(github, pull.number, pull.head.sha);
  const mergeable =
    (ci === 'none' || ci === 'passed') && (MERGEABLE.includes(pull.mergeable_state) || needsRebase(pull));
  // Workflows do not run on a pull request that conflicts, so waiting for them would hide the conflict for ever.
  const conflicts = pull.mergeable_state === 'dirty';
  const objections = [...failures, ...asked];
  const share = Math.floor(MAX_OBJECTION_CHARS / objections.length) - '\n\n'.length;
  return {
    status: 'open',
    ci,
    ready: (mergeable || conflicts) && !standing && !pull.draft && objections.length === 0,
    objection: objections.map((words) => words.slice(0, share)).join('\n\n') || null,
  };
}
