import { story } from '../../../core/machine/check/index.ts';
import { onAccount, stronger } from '../worlds/index.ts';
import { approved, given, inReview, rejected, running } from './common.ts';

const plain = given();
const checked = given({ hasChecks: true });
const checking = `${running()}
  a: the writer changes the code => checking +launch
  a: a runner claims it => checking`;

export const buildingStories = [
  story(
    'a change is checked, then reviewed',
    checked,
    checking,
    `
    a: a runner claims it => refused unclaimed
    a: the checks pass => reviewing +launch -freeSlot
    a: it is told again to wait: busy => refused idle
    a: it is told again to wait: account-limited => refused idle
    a: a runner claims it
    a: the reviewer approves => approved`,
  ),
  story(
    'failed checks go to a fixer, whose work is checked afresh',
    checked,
    checking,
    `
    a: the checks fail => needs-attention checks-failed
    a: owner sends retry-publish => refused isApproved
    a: owner sends review-again => refused isWayOut
    a: owner sends retry => checking
    a: a runner claims it
    a: the checks pass on another commit => needs-attention checks-failed
    a: owner sends repair => dispatching fixer
    a: a runner claims it
    a: the writer changes the code => checking`,
  ),
  story(
    'automatic repairs are finite',
    given({ hasChecks: true, repairs: 2 }),
    checking,
    `
    a: stale: the checks fail => refused endsLiveAttempt
    a: the checks fail => dispatching fixer
    a: a runner claims it
    a: the writer changes the code
    a: a runner claims it
    a: the checks pass
    a: a runner claims it
    a: the reviewer rejects => dispatching fixer
    a: a runner claims it
    a: the writer changes the code
    a: a runner claims it
    a: the checks fail => needs-attention checks-failed`,
  ),
  story('an approval spends no repair', given({ repairs: 1 }), approved()),
  story(
    'no verdict is neither approval nor rejection',
    plain,
    inReview(),
    `
    a: it is interrupted => needs-attention review-failed
    a: owner sends repair => refused isWayOut
    a: owner sends retry => refused isWayOut
    a: owner sends replan => refused isWayOut
    a: owner sends reroute => refused isWayOut
    a: owner sends review-again => reviewing +launch
    a: a result arrives late => reviewing
    a: a runner claims it
    a: the reviewer approves another commit => needs-attention review-failed
    a: owner sends review-again
    a: a runner claims it
    a: the reviewer approves, with findings => needs-attention review-failed`,
  ),
  story(
    'a rejection stops the item, and is no reason to deploy',
    plain,
    rejected(),
    `
    a: owner sends retry-deploy => refused isWayOut
    a: owner sends answer => refused hasQuestion
    a: owner sends drop => refused isWayOut
    a: owner sends replace => refused isWayOut
    a: owner sends repair => dispatching fixer`,
  ),
  story(
    '"already satisfied" is a claim that only the reviewer can confirm',
    checked,
    running(),
    `
    a: the writer is forbidden => needs-attention forbidden
    a: owner sends retry
    a: a runner claims it
    a: the writer finds nothing to do => reviewing
    a: a runner claims it
    a: the reviewer approves => resolved already-satisfied +tidy -push`,
  ),
  story(
    'what a writer says must be borne out by its tree',
    plain,
    running(),
    `
    a: the writer claims a change that is not there => needs-attention invalid-result
    a: owner sends repair => refused hasSalvage
    a: owner sends retry
    a: a runner claims it
    a: the writer is forbidden => needs-attention forbidden
    a: owner sends revise => dispatching builder
    a: a runner claims it
    a: the writer asks a question => needs-attention needs-input
    a: owner sends answer => dispatching builder`,
  ),
  story(
    'a builder moves up a finite list of profiles',
    given({ escalation: stronger }),
    running(),
    `
    a: the writer runs out of turns, half done => dispatching builder
    a: a runner claims it
    a: the writer runs out of turns, half done => needs-attention budget-exhausted
    a: owner sends repair => dispatching fixer`,
  ),
  story(
    'with no profile to move up to, it stops',
    plain,
    running(),
    `
    a: it fails to start => refused endsLiveAttempt
    a: the writer runs out of turns, half done => needs-attention limit-reached`,
  ),
  story(
    'a launch that fails leaves nothing to send back',
    plain,
    `
    a: an incident is filed
    a: it is called overdue too soon => refused isOverdue
    a: the deadline falls => dispatching builder +inspect
    a: it fails to start => needs-attention admission-failed
    a: owner sends discard => refused hasUnlandedWork`,
  ),
  story(
    'neither silence nor a deadline ends an attempt',
    plain,
    inReview(),
    `
    a: it falls silent => reviewing
    a: the deadline falls => reviewing +inspect -launch
    a: stale: it is heard => refused aboutLiveAttempt
    a: it is heard again => reviewing`,
  ),
  story(
    'a diagnosis leaves the item where it was',
    plain,
    rejected(),
    `
    a: owner sends diagnose => dispatching inspector
    a: owner sends revise => refused not-now
    a: it fails to start => needs-attention review-rejected
    a: owner sends diagnose
    a: a runner claims it
    a: the inspector asks a question => needs-attention review-rejected
    a: owner sends answer => dispatching inspector
    a: a runner claims it
    a: the inspector reports => needs-attention review-rejected
    a: owner sends repair => dispatching fixer`,
  ),
  story(
    'an item waits for a slot, and finishing comes before starting',
    given({ slots: 1 }),
    running(),
    `
    b: an incident is filed => queued busy
    a: the writer changes the code => reviewing
    a: it fails to start
    b => dispatching builder`,
  ),
  story(
    'a limited account is waited for, and no attempt is spent',
    given({ roles: onAccount }),
    running(),
    `
    desk: owner sends reopen-accounts => refused anyAccountClosed
    desk: the settings are read again => refused anyoneInLine
    a: it is rate limited => needs-attention rate-limited
    b: an incident is filed => queued account-limited -launch
    desk: the deadline falls => open
    b => dispatching builder
    b: a runner claims it
    b: it is rate limited
    a: owner sends retry => queued account-limited
    desk: owner sends reopen-accounts => open
    a => dispatching builder`,
  ),
  story(
    'those in line are told when an account closes',
    given({ slots: 1, roles: onAccount }),
    running(),
    `
    b: an incident is filed => queued busy
    a: it is rate limited
    b => queued account-limited`,
  ),
  story(
    'a spent budget is waited out',
    given({ slots: 1, budget: { attempts: null, tokens: 1 } }),
    running(),
    `
    b: an incident is filed => queued busy
    a: the writer changes the code => queued budget-spent
    b => queued budget-spent
    desk: the deadline falls
    a => reviewing`,
  ),
  story(
    'a changed tree belies "already satisfied"',
    checked,
    running(),
    `
    a: the writer says that nothing was needed, yet changes the code => needs-attention invalid-result
    a: it is told to reconsider => refused allDropped`,
  ),
  story(
    'checks that could not start are no reason for a repair',
    checked,
    running(),
    `
    a: the writer changes the code
    a: it fails to start => needs-attention admission-failed
    a: owner sends repair => refused isWayOut`,
  ),
  story(
    'each attempt of an agent counts once against the budget',
    given({ budget: { attempts: 3, tokens: null } }),
    inReview(),
    `
    b: an incident is filed => dispatching builder
    b: it fails to start
    b: owner sends retry => queued budget-spent`,
  ),
];
