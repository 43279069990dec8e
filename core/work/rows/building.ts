// A writer's result is a claim about a tree. The checks and the reviewer judge it.
import { recordEmptyRepair } from '../gate/updates.ts';
import type { WorkRow } from '../states.ts';
import { next } from '../updates/attempts.ts';
import {
  escalate,
  exhaust,
  recordDiagnosis,
  recordFault,
  recordNoDiagnosis,
  repair,
  retry as restoreRole,
  spendRepair,
} from '../updates/failures.ts';
import {
  adoptChange,
  recordApproval,
  recordDecline,
  recordFailedChecks,
  recordFalseResult,
  recordNoReview,
  recordNoVerdict,
  recordQuestion,
  recordRejection,
  resolveAsSatisfied,
} from '../updates/judging.ts';
import { recordNothingToMend, takeBack } from '../updates/releasing.ts';
import { backToItsFailure, endings } from './attempts.ts';

const writerRows = endings([
  {
    from: 'running',
    on: 'built',
    if: ['treeBearsItOut', 'paused'],
    to: 'queued',
    update: adoptChange,
    frees: ['slot'],
  },
  { from: 'running', on: 'built', if: ['treeBearsItOut', 'needsChecks'], to: 'checking', update: adoptChange },
  { from: 'running', on: 'built', if: ['treeBearsItOut'], to: 'reviewing', update: adoptChange },
  { from: 'running', on: 'built', if: ['asks'], to: 'needs-attention', update: recordQuestion },
  { from: 'running', on: 'built', if: ['declines'], to: 'needs-attention', update: recordDecline },
  { from: 'running', on: 'built', to: 'needs-attention', update: recordFalseResult },
  { from: 'running', on: 'failed', if: ['mayEscalate'], to: 'queued', update: escalate, frees: ['slot'] },
  { from: 'running', on: 'failed', if: ['escalatedInVain'], to: 'needs-attention', update: exhaust },
]);

const checkRows = endings([
  {
    from: 'checking',
    on: 'checked',
    if: ['passed', 'paused'],
    to: 'queued',
    update: next('reviewer'),
    frees: ['slot'],
  },
  { from: 'checking', on: 'checked', if: ['passed'], to: 'reviewing' },
  {
    from: 'checking',
    on: 'checked',
    if: ['mayRepair'],
    to: 'queued',
    update: [recordFailedChecks, repair, spendRepair],
    frees: ['slot', 'lane'],
  },
  { from: 'checking', on: 'checked', to: 'needs-attention', update: recordFailedChecks },
]);

const reviewRows = endings([
  { from: 'reviewing', on: 'failed', to: 'needs-attention', update: recordNoReview },
  { from: 'reviewing', on: 'reviewed', if: ['noVerdict'], to: 'needs-attention', update: recordNoVerdict },
  {
    from: 'reviewing',
    on: 'reviewed',
    if: ['rejects', 'mayRepair'],
    to: 'queued',
    update: [recordRejection, repair, spendRepair],
    frees: ['slot', 'lane'],
  },
  { from: 'reviewing', on: 'reviewed', if: ['rejects'], to: 'needs-attention', update: recordRejection },
  { from: 'reviewing', on: 'reviewed', if: ['isClaim', 'mendsGate'], to: 'needs-attention', update: recordEmptyRepair },
  {
    from: 'reviewing',
    on: 'reviewed',
    if: ['isClaim', 'failedLive'],
    to: 'needs-attention',
    update: [takeBack, recordNothingToMend],
  },
  { from: 'reviewing', on: 'reviewed', if: ['isClaim'], to: 'resolved', update: [recordApproval, resolveAsSatisfied] },
  { from: 'reviewing', on: 'reviewed', if: ['holdsLane', 'mayRelease'], to: 'landing', update: recordApproval },
  { from: 'reviewing', on: 'reviewed', if: ['active', 'needsPull'], to: 'proposing', update: recordApproval },
  { from: 'reviewing', on: 'reviewed', to: 'approved', update: recordApproval },
]);

const faultRows = endings([
  { from: 'running', on: 'inspected', update: [recordDiagnosis, restoreRole], ...backToItsFailure },
  {
    from: ['dispatching', 'running'],
    on: 'failed',
    if: ['diagnosing'],
    update: [recordNoDiagnosis, restoreRole],
    ...backToItsFailure,
  },
  { from: 'in-attempt', on: 'failed', to: 'needs-attention', update: recordFault },
]);

export const buildingRows: WorkRow[] = [...writerRows, ...checkRows, ...reviewRows, ...faultRows];
