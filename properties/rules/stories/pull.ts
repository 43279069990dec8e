import { story, type World } from '../../../core/machine/check/index.ts';
import type { Policy } from '../../../core/policy.ts';
import { forge } from '../worlds/forge.ts';
import { releaseAt } from '../worlds/index.ts';
import { project } from '../worlds/project.ts';
import { approved, inReview, released } from './common.ts';

const anything = { name: 'anything', topics: 'all', pushes: 3, landings: 3, lag: 9 } as const;
const given = (policy: Partial<Policy> = {}): World => forge({ ...anything, policy });

const lands = given();
const deploys = given({ release: 'deploy' });

const proposed = `${inReview()}
  a: the reviewer approves => proposing +propose +account -askForLane
  a: the pull request shows it => approved -askForLane`;

const landing = `${proposed}
  a: owner sends release => approved -askForLane
  a: a poll finds it ready => integrating +askForLane
  a: it needs no rebase => landing +push`;

const mergedUnreviewed = `
  desk: somebody else pushes
  a: a person merges it`;

export const pullStories = [
  story(
    'a pull request waits without the lane, and is merged once it is ready and released',
    deploys,
    landing,
    `
    a: the forge will not merge it yet => approved +freeLane -askForLane
    a: a poll finds it waiting => approved -askForLane
    a: a poll finds it ready => integrating
    a: it needs no rebase => landing
    a: the forge merges it => deploying +survey -freeLane`,
  ),
  story('with no deploy, a merge ends it', lands, landing, 'a: the forge merges it => resolved landed'),
  story(
    'what is said on the forge stops it, once',
    lands,
    proposed,
    `
    a: a poll finds changes requested => needs-attention review-rejected
    a: owner sends retry-publish => approved -propose
    a: a poll finds a check failed => needs-attention checks-failed
    a: owner sends repair => dispatching fixer
    a: a runner claims it
    a: the writer changes the code
    a: a runner claims it
    a: the reviewer approves => proposing`,
  ),
  story(
    'a closed pull request is reopened only when the owner says so, and not while the item is paused',
    lands,
    proposed,
    `
    a: a poll finds it closed => needs-attention publish-failed
    a: owner sends retry-publish => proposing +propose
    a: the forge cannot be reached => needs-attention publish-failed
    a: owner sends pause
    a: owner sends retry-publish => approved paused -propose
    a: owner sends resume => proposing`,
  ),
  story(
    'a paused item opens no pull request',
    lands,
    inReview(),
    `
    a: owner sends pause
    a: the reviewer approves => approved paused -propose
    a: owner sends resume => proposing`,
  ),
  story(
    "somebody's push voids the approval and the leave",
    lands,
    proposed,
    `
    a: owner sends release
    a: a poll finds somebody's push => needs-attention review-failed
    a: owner sends review-again
    a: a runner claims it
    a: the reviewer approves => approved -propose
    a: a poll finds it ready => approved -askForLane`,
  ),
  story(
    'publishing again needs an approval, and a failure that it mends',
    lands,
    inReview(),
    `
    a: the reviewer rejects => needs-attention review-rejected
    a: owner sends retry-publish => refused isApproved`,
  ),
  story(
    "a person's merge of the reviewed tree waits only for leave",
    deploys,
    proposed,
    `
    a: a person merges it
    a: a poll finds it merged => approved -launch -survey
    a: owner sends release => deploying +survey`,
  ),
  story(
    'any other merge is checked and reviewed, and then needs leave afresh',
    deploys,
    proposed,
    'a: owner sends release',
    mergedUnreviewed,
    `
    a: a poll finds it merged => reviewing +launch
    a: a runner claims it
    a: the reviewer approves => approved -propose -askForLane
    a: owner sends release => deploying +survey`,
  ),
  story(
    'with no deploy, nothing is left to review after a merge',
    lands,
    proposed,
    mergedUnreviewed,
    'a: a poll finds it merged => resolved landed -launch',
  ),
  story(
    'a merge just before a cancel is recorded, and starts nothing',
    deploys,
    proposed,
    `
    a: a person merges it
    a: owner sends cancel => cancelled
    a: a poll finds it merged => cancelled -survey -tidy`,
  ),
  story(
    'where the merge deploys, Pawl only verifies, and cannot roll back',
    given({ release: 'merge', trust: releaseAt(3) }),
    proposed,
    `
    a: a poll finds it ready
    a: it needs no rebase
    a: the forge merges it => verifying +verify -launch
    a: production reports => needs-attention revision-mismatch
    a: owner sends rollback => refused deploys
    desk: somebody else pushes
    a: the tip goes live
    a: owner sends retry-deploy => verifying +verify -askForLane
    a: production reports => resolved deployed`,
  ),
  story(
    'Pawl deploys no unreviewed merge, even one that merging was to have deployed',
    given({ release: 'merge' }),
    proposed,
    mergedUnreviewed,
    `
    a: a poll finds it merged => verifying
    a: production reports => needs-attention revision-mismatch
    a: owner has Pawl deploy it after all => reviewing
    a: a runner claims it
    a: the reviewer rejects
    a: owner has Pawl deploy it after all => refused isWayOut`,
  ),
  story(
    'a push can set off the deploy too',
    project({ ...anything, policy: { release: 'merge' } }),
    approved(),
    released(),
    `
    a: a stale landed arrives => refused forItsOrder
    a: the push lands => verifying +verify -survey`,
  ),
];
