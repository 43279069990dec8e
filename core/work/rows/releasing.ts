import { startWatch, voidDecision } from '../monitored/updates.ts';
// One item at a time, in the release lane: bring the change up to the branch, land it, deploy it, see it live.
import type { WorkRow } from '../states.ts';
import { drawTicket, orderDeploy } from '../updates/attempts.ts';
import { adoptChange } from '../updates/judging.ts';
import * as release from '../updates/releasing.ts';
import { endings } from './attempts.ts';

const laneRows: WorkRow[] = [
  { from: 'approved', on: 'release', if: ['active', 'awaitsLeave'], to: 'approved', update: release.giveLeave },
  { from: 'approved', on: 'leave-due', if: ['leaveIsDue'], to: 'approved', update: release.takeDefaultLeave },
  { from: 'approved', on: 'lane-deferred', if: ['forItsLane'], update: release.noteHold },
  { from: 'approved', on: 'lift-hold', if: ['releasesHeld'], do: ['liftHold'] },
  {
    from: 'approved',
    on: 'lane-granted',
    if: ['forItsLane', 'rollingBack', 'overtaken'],
    to: 'needs-attention',
    update: release.recordOvertaken,
  },
  {
    from: 'approved',
    on: 'lane-granted',
    if: ['forItsLane', 'rollingBack'],
    to: 'deploying',
    update: [release.takeLane, release.aimAtPrevious, orderDeploy],
    do: ['launch'],
  },
  {
    from: 'approved',
    on: 'lane-granted',
    if: ['forItsLane', 'landed'],
    to: 'deploying',
    update: [release.takeLane, release.noteLastVerified, release.aimAtLanded],
  },
  {
    from: 'approved',
    on: 'lane-granted',
    if: ['forItsLane'],
    to: 'integrating',
    update: [release.takeLane, release.noteLastVerified],
  },
];

const landed = [release.recordLanding, voidDecision];
const rebased = [adoptChange, release.countRebase];

const landingRows: WorkRow[] = [
  // Authority is asked for once more at the last moment, since the owner may have withdrawn it.
  { from: 'integrating', on: 'integrated', if: ['forItsOrder', 'isApprovedCommit', 'mayRelease'], to: 'landing' },
  { from: 'integrating', on: 'integrated', if: ['forItsOrder', 'isApprovedCommit'], to: 'approved' },
  {
    from: 'integrating',
    on: 'integrated',
    if: ['forItsOrder', 'outrun'],
    to: 'needs-attention',
    update: release.recordOutrun,
  },
  { from: 'integrating', on: 'integrated', if: ['forItsOrder', 'needsChecks'], to: 'checking', update: rebased },
  { from: 'integrating', on: 'integrated', if: ['forItsOrder'], to: 'reviewing', update: rebased },
  { from: 'integrating', on: 'conflicted', if: ['forItsOrder'], to: 'needs-attention', update: release.recordConflict },

  { from: 'landing', on: 'branch-moved', if: ['forItsOrder'], to: 'integrating' },
  {
    from: ['proposing', 'integrating', 'landing'],
    on: 'publish-failed',
    if: ['forItsOrder'],
    to: 'needs-attention',
    update: release.recordUnpublished,
  },
  {
    from: 'landing',
    on: 'landed',
    if: ['forItsOrder', 'mergeReleases'],
    to: 'verifying',
    update: [...landed, release.aimAtLanded],
  },
  {
    from: 'landing',
    on: 'landed',
    if: ['forItsOrder', 'deploys'],
    to: 'deploying',
    update: [...landed, release.aimAtLanded],
  },
  {
    from: 'landing',
    on: 'landed',
    if: ['forItsOrder'],
    to: 'resolved',
    update: [...landed, release.resolveAsLanded],
  },
];

const deployRows: WorkRow[] = [
  {
    from: 'deploying',
    on: 'surveyed',
    if: ['forItsOrder', 'idle', 'alreadyLive'],
    to: 'verifying',
    update: release.aimAtLive,
  },
  {
    from: 'deploying',
    on: 'surveyed',
    if: ['forItsOrder', 'idle', 'wouldGoBack'],
    to: 'needs-attention',
    update: release.recordBehind,
  },
  {
    from: 'deploying',
    on: 'surveyed',
    if: ['forItsOrder', 'idle'],
    update: [release.notePrevious, orderDeploy],
    do: ['launch'],
  },
  {
    from: 'deploying',
    on: 'survey-failed',
    if: ['forItsOrder', 'idle'],
    to: 'needs-attention',
    update: release.recordFailedDeploy,
  },
  ...endings([
    { from: 'deploying', on: 'shipped', to: 'verifying' },
    // It may have gone live before it was cut short. Only production can say.
    { from: 'deploying', on: 'failed', if: ['endingUnknown'], to: 'verifying', update: release.noteCutShort },
    { from: 'deploying', on: 'failed', to: 'needs-attention', update: release.recordFailedDeploy },
  ]),
];

const stopped = { from: 'verifying', on: 'verified', to: 'needs-attention' } as const;

const verifyRows: WorkRow[] = [
  { ...stopped, if: ['forItsOrder', 'stillUnknown'], update: release.recordUnknownEnding, keeps: ['lane'] },
  { ...stopped, if: ['forItsOrder', 'notLive'], update: release.recordNotLive },
  { ...stopped, if: ['forItsOrder', 'rollingBack'], update: release.recordRollback, do: ['announceLive'] },
  { ...stopped, if: ['forItsOrder', 'unhealthy'], update: [release.recordLive, release.recordUnhealthy] },
  // A monitor's incident stays, to be watched. It needs no lane for that.
  {
    from: 'verifying',
    on: 'verified',
    if: ['forItsOrder', 'isMonitored'],
    update: [release.recordLive, drawTicket, startWatch],
    do: ['announceLive', 'watchSignals'],
    frees: ['lane'],
  },
  {
    from: 'verifying',
    on: 'verified',
    if: ['forItsOrder'],
    to: 'resolved',
    update: [release.recordLive, release.resolveAsDeployed],
    do: ['announceLive'],
  },
];

export const releasingRows: WorkRow[] = [...laneRows, ...landingRows, ...deployRows, ...verifyRows];
