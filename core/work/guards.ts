// The conditions in the work table, each with the sentence that a person reads when it fails.
import { attemptGuards, isWriter, type Role } from '../attempt/index.ts';
import { hasLanded, isClaim, keptWork, openQuestion, type Work } from './context.ts';
import type { WorkEvent } from './events.ts';
import { intentGuards } from './family/guards.ts';
import { BRIEF_GAP } from './filing.ts';
import { gateGuards } from './gate/repair.ts';
import { guard, inputGuard, type WorkGuard } from './guard.ts';
import { monitoredGuards } from './monitored/guards.ts';
import { pullGuards } from './pull/guards.ts';
import { hasChecks, releaseRung } from './updates/judging.ts';
import { takeBack } from './updates/releasing.ts';
import { flawInVerdict } from './verdict.ts';
import { waysOut } from './ways-out.ts';

/** A change that needs a third rebase in one hold of the lane is losing a race, and gives way. */
export const MAX_REBASES = 2;

const nextIs = (role: Role): WorkGuard => guard(`The next attempt is not the ${role}'s.`, ({ next }) => next === role);

const filing = {
  isIdea: guard<'file'>('This is not an idea.', (_, { idea }) => idea),
  isIntent: guard<'file'>('This is not an intent.', (_, event) => event.filing.kind === 'intent'),
  filedWhole: guard<'file'>('The filing has gaps.', (_, { gaps }) => gaps.length === 0),
  wasResolved: guard<'import'>('The record is open.', (_, { resolved }) => resolved),
  notHistorical: guard('An imported record never dispatches. File a new incident.', (work) => !work.historical),
  noGaps: guard('The record has gaps, which must be mended first.', ({ gaps }) =>
    gaps.every(({ name }) => name === BRIEF_GAP),
  ),
  // An inspector only looks, so it needs no whole record.
  hasGaps: guard('The record is whole.', ({ gaps, next }) => gaps.length > 0 && next !== 'inspector'),
};

const flags = {
  active: guard('The item is paused.', ({ paused }) => !paused),
  paused: guard('The item is not paused.', ({ paused }) => paused),
  mayPause: guard('The item is paused already.', (work, event) => !work.paused && mayStop(work, event)),
  mayCancel: guard("Its deploy has begun, so its family's cancel does not reach it.", mayStop),
  familyStopsItsFix: guard(
    'It is not its family that cancels the fix of a landed change.',
    (work, { actor }) => actor === 'work' && work.setAside !== null && !hasLanded(work),
  ),
  mayResume: guard('The item is not paused.', (work, { actor }) =>
    actor === 'work' ? work.pausedByParent : work.paused,
  ),
  archived: guard('The item is not archived.', ({ archived }) => archived),
  unarchived: guard('The item is archived already.', ({ archived }) => !archived),
};

const desk = {
  forItsSlot: guard<'slot-granted' | 'slot-deferred'>(
    'That request was withdrawn.',
    (work, e) => work.slot === e.ticket,
  ),
  forItsLane: guard<'lane-granted' | 'lane-deferred'>(
    'That request was withdrawn.',
    (work, { ticket }) => work.lane?.ticket === ticket,
  ),
  notInLine: guard('It is in line already.', ({ wait }) => wait === null),
  onlyBusy: guard<'slot-deferred'>('The wait is for more than a slot.', (_, { wait }) => wait.why === 'busy'),
  holdsLane: guard('The item does not hold the release lane.', ({ lane }) => lane !== null),
  deployIsOver: guard(
    'Its deploy may still be running. Deploy again, resolve it or cancel it.',
    ({ lane, production }) => lane === null || production.cutShort === null,
  ),
  releasesHeld: guard('Releases are not held.', ({ wait }) => wait?.why === 'releases-held'),
  checksNext: nextIs('checks'),
  reviewerNext: nextIs('reviewer'),
  operatorNext: nextIs('operator'),
  plannerNext: nextIs('planner'),
  writerNext: guard('No writer is next.', ({ next }) => isWriter(next)),
  diagnosing: nextIs('inspector'),
};

const ranOut = (work: Work, { fault }: WorkEvent<'failed'>): boolean =>
  isWriter(work.next) && (fault === 'limit-reached' || fault === 'timed-out');

const building = {
  treeBearsItOut: guard<'built'>(
    'The tree does not bear the result out.',
    (_, event) => event.result.outcome === (isClaim(event) ? 'already-satisfied' : 'changed'),
  ),
  asks: guard<'built' | 'drafted'>('The agent asked nothing.', (_, { result }) => result.outcome === 'needs-input'),
  declines: guard<'built'>(
    'The agent did not decline.',
    (_, { result }) => result.outcome === 'forbidden' || result.outcome === 'missing-capability',
  ),
  mayEscalate: guard<'failed'>(
    'There is no further profile.',
    (work, event) => ranOut(work, event) && work.escalations < event.policy.escalation.length,
  ),
  escalatedInVain: guard<'failed'>(
    'No escalation was tried.',
    (work, event) => ranOut(work, event) && work.escalations > 0,
  ),
};

const judging = {
  // A claim that the base already satisfies changes nothing, so there is nothing to check.
  needsChecks: guard<'built' | 'integrated'>(
    'There is nothing to check.',
    (work, e) => hasChecks(work, e.policy) && !isClaim(e),
  ),
  passed: guard<'checked'>('The checks failed.', (work, e) => e.result.passed && e.commit === work.change?.commit),
  mayRepair: guard('The automatic repairs are used up.', (work, { policy }) => work.repairs < policy.repairs),
  noVerdict: guard<'reviewed'>('The verdict is sound.', (work, event) => flawInVerdict(work, event) !== null),
  rejects: guard<'reviewed'>('The reviewer approved.', (_, { result }) => result.verdict === 'rejected'),
  failedLive: guard('No change of its has failed after it landed.', ({ setAside }) => setAside !== null),
  isClaim: guard('There is a change to land.', ({ change }) => change !== null && isClaim(change)),
};

type Fact =
  | 'integrated'
  | 'conflicted'
  | 'landed'
  | 'branch-moved'
  | 'publish-failed'
  | 'surveyed'
  | 'survey-failed'
  | 'verified'
  | 'listened'
  | 'proposed'
  | 'merge-deferred'
  | 'signed'
  | 'artifact-verified'
  | 'artifact-refused';

const releasing = {
  mayRelease: guard('The owner has not released it.', mayRelease),
  awaitsLeave: guard('It is released already.', ({ lane, leave }) => lane === null && leave !== 'owner'),
  leaveIsDue: guard(
    'The default does not apply before its deadline.',
    ({ leaveDueAt }, { at }) => at >= (leaveDueAt ?? Infinity),
  ),
  isApproved: guard('The change has no approval.', ({ approval }) => approval !== null),
  forItsOrder: guard<Fact>('That order was superseded.', (work, { ticket }) => work.tickets === ticket),
  isApprovedCommit: guard<'integrated' | 'landed'>(
    'That commit has no approval.',
    (work, { commit }) => work.approval?.commit === commit,
  ),
  outrun: guard('It may be rebased again.', ({ rebases }) => rebases >= MAX_REBASES),
  deploys: guard('No deploy is configured.', ({ gate }, { policy }) => policy.release === 'deploy' || gate !== null),
  mergeReleases: guard(
    'Landing sets off no deploy.',
    ({ gate }, { policy }) => policy.release === 'merge' && gate === null,
  ),
  landed: guard('The change has not landed.', hasLanded),
  alreadyLive: guard<'surveyed'>('Production lacks the change.', (_, { included }) => included),
  wouldGoBack: guard<'surveyed'>('It contains the last verified commit.', (_, { behind }) => behind),
  endingUnknown: guard<'failed'>(
    'The deploy is known to have failed.',
    (_, { fault }) => fault === 'interrupted' || fault === 'timed-out',
  ),
  stillUnknown: guard<'verified'>(
    'It is known how the deploy ended.',
    ({ production }, { answered }) => !answered && production.cutShort !== null,
  ),
  notLive: guard<'verified'>(
    'It is live.',
    ({ production }, { live, included }) => live !== production.target && included !== true,
  ),
  unhealthy: guard<'verified'>('It is healthy.', (_, { healthy }) => healthy === false),
  rollingBack: guard('No rollback was ordered.', ({ production }) => production.purpose === 'rollback'),
  overtaken: guard<'lane-granted'>(
    'No later release is live.',
    ({ production, live }, { lastVerified }) =>
      lastVerified !== production.lastVerified && lastVerified !== live?.commit,
  ),
};

const recovering = {
  isWayOut: guard('That does not mend what went wrong here.', ({ failure }, { type }) =>
    waysOut[failure!.reason].some((way) => way === type),
  ),
  hasSalvage: guard('There is no work for a fixer to mend.', ({ failure }) => failure!.salvage !== null),
  hasQuestion: guard('Nothing has been asked.', (work) => openQuestion(work) !== undefined),
  // A parent's work is its children's, and a child that waits for another has not begun.
  builds: guard(
    'This item has no work of its own to send back.',
    (work) =>
      work.filing.kind !== 'research' &&
      work.children.length === 0 &&
      (work.change !== null || work.attempts.some(isOwnWork)),
  ),
  unlanded: guard('The change has landed, and landing is final.', (work) => !hasLanded(work)),
  hasChange: guard('There is no change yet.', ({ change, next }) => change !== null && next !== 'inspector'),
  wasBehind: guard('Nothing stands in the way of an ordinary deploy.', ({ production }) => production.behind),
  hasPrevious: guard('There is no earlier deploy to go back to.', (work) => {
    const { target, previous, rolledBack } = takeBack(work).production;
    return target !== null && previous !== null && previous !== work.live?.commit && !rolledBack;
  }),
  hasUnlandedWork: guard('There is no unlanded work to discard.', (work) => keptWork(work) !== null),
  resolvedByOwner: guard('The item is resolved already.', ({ resolution }) => resolution?.kind === 'artifact'),
  acceptsSubmission: guard(
    'This item has no work of its own.',
    ({ filing: { kind }, children, cued, historical }) =>
      kind !== 'research' && children.length === 0 && cued && !historical,
  ),
  changesSomething: guard<'submit'>('The tree is the same as its base.', (_, event) => !isClaim(event)),
  hasUnlandedChange: guard(
    'It has no unlanded change.',
    (work) => (work.change ?? work.failure?.salvage ?? null) !== null && !hasLanded(work),
  ),
  sameArtifact: inputGuard<'resolve'>(
    'It is resolved already, by another artifact.',
    (work, e) => work.resolution?.evidence === e.artifact,
  ),
};

/** What a child has done to production is the owner's to settle, whatever becomes of its family. */
function mayStop({ production }: Work, { actor }: WorkEvent): boolean {
  return actor !== 'work' || production.target === null;
}

/** The owner's leave always holds. Anything less needs the rung for it and, for a monitor's incident, a live decision. */
function mayRelease(work: Work, { policy }: WorkEvent): boolean {
  if (work.leave === 'owner') return true;
  return work.monitored?.decision !== null && releaseRung(work, policy) >= (work.leave === 'default' ? 2 : 3);
}

const isOwnWork = ({ role }: { role: Role }): boolean => isWriter(role);

export const guards = {
  ...attemptGuards,
  ...filing,
  ...flags,
  ...desk,
  ...building,
  ...judging,
  ...releasing,
  ...recovering,
  ...intentGuards,
  ...monitoredGuards,
  ...pullGuards,
  ...gateGuards,
};
