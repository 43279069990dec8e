import { story } from '../../../core/machine/check/index.ts';
import { approved, given, inReview, rejected, running } from './common.ts';

const plain = given();
const checked = given({ hasChecks: true });

export const steeringStories = [
  story(
    'pause withdraws an attempt that has not started',
    plain,
    `
    a: an incident is filed
    a: owner sends resume => refused mayResume
    a: owner sends pause => queued paused +stop
    a: owner sends pause => refused mayPause
    a: owner sends resume => dispatching builder`,
  ),
  story(
    'pause lets a process finish, and starts nothing after it',
    checked,
    running(),
    `
    a: owner sends pause => running builder paused -stop
    a: owner sends pause => refused mayPause
    a: owner sends resume => running builder
    a: owner sends pause
    a: the writer changes the code => queued paused -launch
    a: owner sends resume => checking
    a: a runner claims it
    a: owner sends pause
    a: the checks pass => queued paused -launch
    a: owner sends resume => reviewing`,
  ),
  story(
    'a paused writer that asks is not taken to have built',
    plain,
    running(),
    `
    a: owner sends pause
    a: the writer asks a question => needs-attention needs-input paused`,
  ),
  story(
    'paused checks can still fail',
    checked,
    running(),
    `
    a: the writer changes the code
    a: a runner claims it
    a: owner sends pause
    a: the checks fail => needs-attention checks-failed paused`,
  ),
  story(
    'pause gives up a place in line',
    given({ slots: 1 }),
    running(),
    `
    b: an incident is filed
    b: owner sends resume => refused mayResume
    b: owner sends revise => refused hasChange
    b: owner sends pause => queued paused +freeSlot`,
  ),
  story(
    'pause gives up the lane, and the leave stands',
    plain,
    approved(),
    `
    a: owner sends resume => refused mayResume
    a: owner sends pause => approved paused
    a: owner sends release => refused active
    a: owner sends resume => approved
    a: owner sends release => integrating
    a: owner sends pause => approved paused +freeLane -askForLane
    a: owner sends resume => integrating`,
  ),
  story(
    'cancel stops the process, and its work is kept until it is discarded',
    plain,
    running(),
    `
    a: owner sends cancel => cancelled +stop +freeSlot +tidy
    a: owner sends discard => refused hasUnlandedWork
    a: a failure arrives late => cancelled
    b: an incident is filed
    b: a runner claims it
    b: the writer changes the code
    b: owner sends cancel
    b: owner sends discard => cancelled +discard`,
  ),
  story('discard ends a stopped item', plain, rejected(), 'a: owner sends discard => cancelled +discard'),
  story(
    'revise sends unlanded work back',
    plain,
    inReview(),
    `
    a: owner sends revise => dispatching fixer +stop
    a: a result arrives late => dispatching fixer`,
  ),
  story(
    'the same artifact again changes nothing, and another is a conflict',
    plain,
    rejected(),
    `
    a: owner sends resolve => resolved artifact
    a: owner sends resolve => resolved artifact -tidy
    a: owner sends resolve, by another artifact => refused sameArtifact`,
  ),
  story(
    'work that is done cannot be resolved by hand',
    plain,
    approved(),
    `
    a: owner sends resolve => resolved artifact
    b: a resolved record is imported => resolved imported
    b: owner sends resolve => refused resolvedByOwner
    b: owner sends create-intent => refused hasReport`,
  ),
  story(
    'archiving is bookkeeping',
    plain,
    running(),
    `
    a: owner sends reactivate => refused archived
    a: owner sends archive => running builder -stop
    a: owner sends archive => refused unarchived
    a: owner sends reactivate => running builder`,
  ),
  story(
    "the owner's edits are checked like anyone's",
    checked,
    `
    a: an incident is filed without its brief => filed
    a: the owner submits no change => refused changesSomething
    a: the owner submits edits => checking
    b: an open record is imported => filed
    b: the owner submits edits => refused acceptsSubmission`,
  ),
  story(
    'work that was lost with its home starts afresh',
    plain,
    approved(),
    running('b'),
    `
    b: its work is lost => refused hasUnlandedChange
    a: its work is lost => needs-attention interrupted
    a: owner sends retry => dispatching builder`,
  ),
  story(
    'gaps hold an item back, but the owner may go without the brief',
    plain,
    `
    a: an incident is filed without its brief => filed -askForSlot
    a: its record gets a gap => filed
    a: owner sends dispatch => refused noGaps
    a: its record is mended => filed
    a: owner sends dispatch => dispatching builder
    a: it fails to start
    a: its record gets a gap
    a: owner sends retry => needs-attention admission-failed -launch
    b: an open record is imported => filed
    b: owner sends dispatch => refused notHistorical`,
  ),
  story('only an intent can be an idea', plain, 'a: an incident is filed as an idea => dispatching builder'),
  story(
    'a grant that was withdrawn does not stop an item that has gaps',
    given({ slots: 1 }),
    running(),
    `
    b: an incident is filed
    b: its record gets a gap
    b: a stale slot-granted arrives => refused forItsSlot`,
  ),
];
