import { story } from '../../../core/machine/check/index.ts';
import { onAccount, releaseAt } from '../worlds/index.ts';
import { approved, deploying, given, inReview, rebased, released, running } from './common.ts';

const lands = given();
const deploys = given({ release: 'deploy' });

const unhealthy = `${approved()}${released()}${deploying()}
  a: the deploy succeeds => verifying
  a: production is unhealthy => needs-attention unhealthy -announceLive`;

const overtakenByB = `${approved('b')}
  b: owner sends release
  b: it needs no rebase${deploying('b')}
  b: the deploy succeeds
  b: production reports => resolved deployed`;

const outrun = `
  desk: somebody else pushes
  a: the reviewer approves => landing
  a: the branch has moved => integrating`;

export const releasingStories = [
  story(
    'the main way',
    deploys,
    approved(),
    released(),
    deploying(),
    `
    a: the deploy succeeds => verifying +verify
    a: production reports => resolved deployed +announceLive +freeLane +tidy`,
  ),
  story(
    'with no deploy configured, work ends as landed',
    lands,
    approved(),
    released(),
    `
    a: owner sends cancel => refused not-now
    a: the push lands => resolved landed -survey`,
  ),
  story(
    'nothing is deployed where the survey fails',
    deploys,
    approved(),
    released(),
    `
    a: the push lands => deploying +survey
    a: the survey fails => needs-attention deploy-failed -launch +freeLane`,
  ),
  story(
    'at rung 3 an approval releases',
    given({ trust: releaseAt(3) }),
    inReview(),
    `
    a: the reviewer approves => integrating
    a: it needs no rebase, but releases need leave again => approved -push`,
  ),
  story(
    'at rung 2 leave is given at the deadline, and no sooner',
    given({ trust: releaseAt(2) }),
    approved(),
    `
    a: leave is called due too soon => refused leaveIsDue
    a: the deadline falls => integrating`,
  ),
  story(
    'the lane holds one item, and the next is rebased and reviewed again',
    lands,
    approved('a'),
    approved('b'),
    released(),
    `
    b: owner sends release => approved -integrate
    b: owner sends release => refused awaitsLeave
    b: owner sends lift-hold => refused releasesHeld
    a: the push lands
    b => integrating
    b: it is rebased => reviewing -push
    b: a runner claims it
    b: the reviewer approves => landing +push`,
  ),
  story(
    'a rebased commit is checked again',
    given({ hasChecks: true, trust: releaseAt(3) }),
    running(),
    `
    a: the writer changes the code
    a: a runner claims it
    a: the checks pass
    a: a runner claims it
    desk: somebody else pushes
    a: the reviewer approves => integrating
    a: it is rebased => checking`,
  ),
  story(
    'a third rebase in one hold is a conflict',
    lands,
    approved(),
    `
    desk: somebody else pushes
    a: owner sends release
    a: it is rebased
    a: a runner claims it${outrun}
    a: it is rebased => reviewing
    a: a runner claims it${outrun}
    a: it is rebased => needs-attention conflict`,
  ),
  story(
    'a conflict goes to a fixer, and the leave lapses',
    lands,
    approved(),
    `
    desk: somebody else pushes
    a: owner sends release
    a: the rebase conflicts => needs-attention conflict
    a: owner sends retry-deploy => refused isWayOut
    a: owner sends repair => dispatching fixer
    a: a runner claims it
    a: the writer changes the code
    a: a runner claims it
    a: the reviewer approves => approved`,
  ),
  story(
    'a refused push is tried again with no model',
    lands,
    approved(),
    released(),
    `
    a: the push is refused => needs-attention publish-failed
    a: owner sends retry-publish => integrating -launch`,
  ),
  story(
    'a deploy that exits 0 is not yet a deployment',
    deploys,
    approved(),
    released(),
    deploying(),
    `
    a: the deploy exits 0, and changes nothing => verifying
    a: production reports => needs-attention revision-mismatch
    a: owner sends revise => refused unlanded
    a: owner sends retry-publish => refused isWayOut
    a: owner sends force-deploy => refused wasBehind
    a: owner sends retry-deploy => deploying -integrate
    a: production is surveyed => deploying +launch`,
  ),
  story(
    'a deploy whose ending is unknown keeps the lane',
    deploys,
    approved('a'),
    approved('b'),
    released(),
    deploying(),
    `
    b: owner sends release
    a: the deploy is cut short once it is live => verifying
    a: production does not answer => needs-attention deploy-failed -freeLane
    a: owner sends pause => refused deployIsOver
    a: owner sends diagnose ...
    a: owner sends pause => refused deployIsOver
    a: owner sends pause => refused deployIsOver
    a: a runner claims it
    a: the inspector reports => needs-attention deploy-failed -freeLane
    b => approved
    a: owner sends retry-deploy => approved
    b => integrating`,
  ),
  story(
    '"nothing to change" does not settle a failure in production',
    deploys,
    unhealthy,
    `
    a: owner sends pause => needs-attention unhealthy paused
    a: owner sends pause => refused mayPause
    a: owner sends resume
    a: owner sends repair => dispatching fixer
    a: a runner claims it
    a: the writer finds nothing to do => reviewing
    a: a runner claims it
    a: stale: the reviewer approves => refused endsLiveAttempt
    a: the reviewer approves => needs-attention unhealthy +account
    a: owner sends repair
    a: a runner claims it
    a: the writer changes the code
    a: a runner claims it
    a: the reviewer approves => approved`,
  ),
  story(
    'a rollback takes only the lane that it asked for',
    deploys,
    unhealthy,
    `
    a: owner sends rollback ...
    a: a stale lane-granted arrives, after another release => refused forItsLane`,
  ),
  story(
    'a deploy that was cut short long ago keeps nothing',
    deploys,
    approved(),
    released(),
    deploying(),
    `
    a: the deploy is cut short once it is live
    a: production is unhealthy
    a: owner sends retry-deploy
    a: production is surveyed => verifying
    a: production does not answer => needs-attention revision-mismatch +freeLane`,
  ),
  story(
    'a retry after a later release does not take production back',
    deploys,
    approved(),
    released(),
    deploying(),
    `
    a: the deploy fails => needs-attention deploy-failed`,
    overtakenByB,
    `
    a: owner sends retry-deploy
    a: the survey learns nothing => needs-attention revision-mismatch -launch
    a: owner sends retry-deploy
    a: production is surveyed => verifying -launch
    a: production reports => resolved deployed`,
  ),
  story(
    'only the owner can force production back',
    deploys,
    approved(),
    released(),
    deploying(),
    'a: the deploy fails',
    overtakenByB,
    `
    a: owner sends retry-deploy
    a: the survey learns nothing
    a: owner sends force-deploy => deploying
    a: the survey learns nothing => deploying +launch`,
  ),
  story(
    'a rollback holds releases until the owner lifts the hold',
    deploys,
    approved('b'),
    unhealthy,
    `
    a: owner sends rollback => deploying +launch
    desk => held
    a: a runner claims it
    a: the deploy succeeds => verifying
    a: production reports => needs-attention unhealthy +announceLive
    a: owner sends rollback => refused hasPrevious
    b: owner sends release => approved releases-held
    desk => held
    b: owner sends lift-hold => integrating
    desk => open`,
  ),
  story(
    'a rollback waits for the lane, and then goes first',
    deploys,
    approved('b'),
    unhealthy,
    `
    b: owner sends release => integrating
    a: owner sends rollback => approved
    b: the rebase conflicts
    a => deploying
    desk => held`,
  ),
  story(
    'a rollback does not undo a later release',
    deploys,
    unhealthy,
    overtakenByB,
    `
    a: owner sends rollback => needs-attention unhealthy -launch`,
  ),
  story(
    'what is live and unhealthy is mended by a new change',
    deploys,
    approved('b'),
    unhealthy,
    `
    a: owner sends repair => dispatching fixer`,
    rebased('b'),
  ),
  story(
    'the lane is not kept for an account that is limited',
    given({ roles: onAccount }),
    approved(),
    running('b'),
    `
    b: it is rate limited
    desk: somebody else pushes
    a: owner sends release
    a: it is rebased => queued account-limited +freeLane`,
  ),
  story(
    'authority is asked for again after a rebase',
    given({ trust: releaseAt(3) }),
    inReview(),
    `
    desk: somebody else pushes
    a: the reviewer approves
    a: it is rebased
    a: a runner claims it
    a: the reviewer approves, but releases need leave again => approved -push`,
  ),
  story(
    'landing is final, also while the item waits for the lane',
    deploys,
    approved('b'),
    approved(),
    released(),
    deploying(),
    `
    a: a second survey finds it live => refused idle
    a: a second survey finds it behind => refused idle
    a: a second survey fails => refused idle
    a: the deploy fails
    b: owner sends release
    a: owner sends retry-deploy => approved
    a: owner sends revise => refused unlanded`,
  ),
];
