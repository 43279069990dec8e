// A story's world has every topic in it, since it is walked once and never explored.
import type { World } from '../../../core/machine/check/index.ts';
import type { Policy } from '../../../core/policy.ts';
import { project } from '../worlds/project.ts';

export const given = (policy: Partial<Policy> = {}, items = ['a', 'b']): World =>
  project({ name: 'anything', topics: 'all', items, policy, pushes: 3, landings: 3, lag: 9 });

export const running = (id = 'a'): string => `
  ${id}: an incident is filed => dispatching builder +launch
  ${id}: a runner claims it => running builder`;

/** In a project with no checks. */
export const inReview = (id = 'a'): string => `${running(id)}
  ${id}: the writer changes the code => reviewing +launch
  ${id}: a runner claims it => reviewing`;

export const approved = (id = 'a'): string => `${inReview(id)}
  ${id}: the reviewer approves => approved -askForLane`;

export const rejected = (id = 'a'): string => `${inReview(id)}
  ${id}: the reviewer rejects => needs-attention review-rejected`;

/** From `approved`, on a branch that has not moved. */
export const released = (id = 'a'): string => `
  ${id}: owner sends release => integrating +integrate
  ${id}: it needs no rebase => landing +push`;

/** From `landing`. */
export const deploying = (id = 'a'): string => `
  ${id}: the push lands => deploying +survey -launch
  ${id}: production is surveyed => deploying +launch
  ${id}: a runner claims it => deploying`;

/** From `approved`, behind another's commit, up to the push. */
export const rebased = (id = 'a'): string => `
  ${id}: owner sends release => integrating
  ${id}: it is rebased => reviewing
  ${id}: a runner claims it
  ${id}: the reviewer approves => landing +push`;
