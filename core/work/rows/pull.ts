// Landing by pull request. The item waits on the forge in `approved`, without the lane.
import { voidDecision } from '../monitored/updates.ts';
import * as pull from '../pull/updates.ts';
import type { WorkRow } from '../states.ts';
import { judgeNext } from '../updates/judging.ts';
import { aimAtLanded, resolveAsLanded } from '../updates/releasing.ts';

const seen = { from: 'approved', on: 'pull-seen' } as const;
const merged = { from: ['unstarted', 'in-flight', 'landing'], on: 'merged' } as const;
const landed = [pull.recordMerge, voidDecision];

export const pullRows: WorkRow[] = [
  { from: 'proposing', on: 'proposed', if: ['forItsOrder'], to: 'approved', update: pull.recordPull },
  { from: 'landing', on: 'merge-deferred', if: ['forItsOrder'], to: 'approved', update: pull.recordPull },

  {
    ...seen,
    if: ['currentPoll', 'pushedByAnother'],
    to: 'needs-attention',
    update: [pull.recordForeignPush, pull.notePull, pull.forgetObjection],
  },
  { ...seen, if: ['currentPoll', 'wasClosed'], to: 'needs-attention', update: [pull.notePull, pull.recordClosure] },
  {
    ...seen,
    if: ['currentPoll', 'isObjectedTo'],
    to: 'needs-attention',
    update: [pull.notePull, pull.recordObjection],
  },
  { ...seen, if: ['currentPoll', 'isNews'], to: 'approved', update: pull.notePull },

  // A merge is final, whoever made it. What is left to decide is only whether Pawl may deploy it.
  { ...merged, if: ['itsPull', 'mergeReleases'], to: 'verifying', update: [...landed, aimAtLanded] },
  {
    ...merged,
    if: ['itsPull', 'deploys', 'mergedUnreviewed'],
    to: 'queued',
    update: [...landed, judgeNext],
    frees: ['slot', 'lane'],
  },
  {
    from: 'landing',
    on: 'merged',
    if: ['itsPull', 'deploys', 'leavesGatesAlone'],
    to: 'deploying',
    update: [...landed, aimAtLanded],
  },
  { ...merged, if: ['itsPull', 'deploys'], to: 'approved', update: landed },
  { ...merged, if: ['itsPull'], to: 'resolved', update: [...landed, resolveAsLanded] },
  // It was merged before it could be closed.
  { from: ['cancelled', 'resolved'], on: 'merged', if: ['itsPull'], update: pull.recordMerge },
];
