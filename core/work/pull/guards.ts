import { hasLanded, type Work } from '../context.ts';
import { guard } from '../guard.ts';
import type { PullStatus } from './protocol.ts';

/** It has a pull request, and what happens there still bears on it. A parent's work is its children's. */
export const followsPull = (work: Work): boolean =>
  work.pull !== null && !work.pull.merged && !hasLanded(work) && work.children.length === 0;

/** Its pull request is open, and the forge is not ready to merge it. */
export const waitsOnForge = (work: Work): boolean =>
  followsPull(work) && work.pull!.status === 'open' && !work.pull!.ready && work.lane === null;

export const differs = (one: PullStatus, other: PullStatus): boolean =>
  (['status', 'ci', 'ready', 'objection'] as const).some((key) => one[key] !== other[key]);

export const pullGuards = {
  needsPull: guard('No pull request needs opening.', (work, { policy }) => {
    const shown = work.pull?.status === 'open' && work.pull.head === work.change!.commit;
    return policy.land === 'pull-request' && !hasLanded(work) && !shown;
  }),
  forgeIsReady: guard(
    'The pull request cannot be merged yet.',
    (work, { policy }) => policy.land === 'push' || !waitsOnForge(work),
  ),
  currentPoll: guard<'pull-seen'>(
    'That poll is out of date.',
    (work, { ticket }) => followsPull(work) && work.pull!.ticket === ticket,
  ),
  wasClosed: guard<'pull-seen'>('It is open.', (_, { status }) => status === 'closed'),
  pushedByAnother: guard<'pull-seen'>('Its head is as it was.', ({ pull }, { head }) => head !== pull!.head),
  isObjectedTo: guard<'pull-seen'>(
    'Nothing new is objected to.',
    ({ pull }, { objection }) => objection !== null && objection !== pull!.objection,
  ),
  isNews: guard<'pull-seen'>('It is known already.', ({ pull }, seen) => differs(pull!, seen)),
  itsPull: guard<'merged'>(
    'That is not its open pull request.',
    (work, { number }) => followsPull(work) && work.pull!.number === number,
  ),
  mergedUnreviewed: guard<'merged'>(
    'The merged tree is the reviewed one.',
    ({ approval }, event) => approval?.commit !== event.sameTreeAs,
  ),
};
