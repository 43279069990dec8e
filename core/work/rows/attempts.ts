// Every role starts the same way: a slot from the desk, an order, one runner's claim.
import { grantClaim, type ReportType } from '../../attempt/index.ts';
import { endings as anyEndings, supervisionRows } from '../../attempt/protocol.ts';
import { voidDecision } from '../monitored/updates.ts';
import type { WorkRow } from '../states.ts';
import { noteWait, orderNext } from '../updates/attempts.ts';
import { recordGaps, recordPutOff, retry } from '../updates/failures.ts';

/** An inspector only looks. However it ends, the item is back where it was, with whatever it held. */
export const backToItsFailure = { to: 'needs-attention', keeps: ['lane'], do: ['reconsider'] } as const;

export const attemptRows: WorkRow[] = [
  { from: 'queued', on: 'slot-granted', if: ['forItsSlot', 'writesUndecided'], to: 'filed', update: voidDecision },
  { from: 'queued', on: 'slot-granted', if: ['forItsSlot', 'hasGaps'], to: 'needs-attention', update: recordGaps },
  { from: 'queued', on: 'slot-granted', if: ['forItsSlot', 'checksNext'], to: 'checking' },
  { from: 'queued', on: 'slot-granted', if: ['forItsSlot', 'operatorNext'], to: 'routing' },
  { from: 'queued', on: 'slot-granted', if: ['forItsSlot', 'plannerNext'], to: 'planning' },
  {
    from: ['queued', 'reviewing'],
    on: 'slot-granted',
    if: ['forItsSlot', 'reviewerNext', 'idle'],
    to: 'reviewing',
    update: orderNext,
    do: ['launch'],
  },
  { from: 'queued', on: 'slot-granted', if: ['forItsSlot'], to: 'dispatching' },

  // The lane's holder may wait for a slot, but not for an account or for tomorrow: every release would wait with it.
  {
    from: ['queued', 'reviewing'],
    on: 'slot-deferred',
    if: ['forItsSlot', 'idle', 'onlyBusy'],
    to: 'queued',
    update: noteWait,
  },
  // Nor may a diagnosis: the failure, and its ways out, would be out of sight meanwhile.
  {
    from: 'queued',
    on: 'slot-deferred',
    if: ['forItsSlot', 'diagnosing'],
    update: [recordPutOff, retry],
    ...backToItsFailure,
  },
  {
    from: ['queued', 'reviewing'],
    on: 'slot-deferred',
    if: ['forItsSlot', 'idle'],
    to: 'queued',
    update: noteWait,
    frees: ['lane'],
  },

  { from: 'dispatching', on: 'claim', if: ['aboutLiveAttempt'], to: 'running', update: grantClaim },
  ...supervisionRows,
];

export const endings: (rows: Extract<WorkRow, { on: ReportType }>[]) => WorkRow[] = anyEndings;
