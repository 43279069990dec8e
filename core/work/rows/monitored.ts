// An incident from monitors: its fix needs a decision, and counts only once its signals stay quiet.
import * as monitored from '../monitored/updates.ts';
import type { WorkRow } from '../states.ts';
import { drawTicket } from '../updates/attempts.ts';
import { dispatch, resolveByArtifact } from '../updates/filing.ts';

const { sight, linkEarlier } = monitored;

const signalRows: WorkRow[] = [
  { from: 'unfiled', on: 'signal-joined', to: 'filed', update: [monitored.open, sight, linkEarlier] },
  // A question or a decision about a lesser incident does not hold for this one.
  { from: 'asking', on: 'signal-joined', if: ['outgrown'], to: 'filed', update: [sight, linkEarlier] },
  { from: 'asking', on: 'signal-changed', if: ['outgrown'], to: 'filed', update: sight },
  { from: 'asking', on: 'signal-recurred', if: ['outgrown'], to: 'filed', update: sight },
  { from: 'verifying', on: 'signal-joined', if: ['watching'], update: [sight, linkEarlier], do: ['watchSignals'] },
  { from: 'open', on: 'signal-joined', if: ['isMonitored'], update: [sight, linkEarlier] },
  { from: 'any', on: 'signal-joined', do: ['turnAway'] },
  { from: 'open', on: 'signal-changed', update: sight },
];

const asks = ['isMonitored', 'inItsScope', 'defaultWithinRung', 'deadlineInRange'] as const;
const deciding = { to: 'asking', frees: ['question'], do: ['askLadder'] } as const;

const ladderRows: WorkRow[] = [
  {
    from: 'filed',
    on: 'ask',
    if: asks,
    to: 'asking',
    update: [monitored.countQuestion, monitored.awaitAnswer],
    do: ['putQuestion'],
  },
  {
    from: ['filed', 'asking'],
    on: 'decide',
    if: ['isMonitored', 'inItsScope', 'undecided', 'mayDecide'],
    update: [drawTicket, monitored.decide],
    ...deciding,
  },
  {
    from: 'filed',
    on: 'dispatch',
    if: ['isMonitored', 'mayDecide'],
    update: [dispatch, drawTicket, monitored.decide],
    ...deciding,
  },
  {
    from: 'asking',
    on: 'answered',
    if: ['itsQuestion', 'agreed'],
    update: [monitored.recordAnswer, drawTicket, monitored.decide],
    ...deciding,
  },
  { from: 'asking', on: 'answered', if: ['itsQuestion'], to: 'filed', update: monitored.recordAnswer },
  { from: 'asking', on: 'fix-deferred', if: ['forItsAdmission'], update: monitored.noteDeferral },
  { from: 'asking', on: 'fix-admitted', if: ['forItsAdmission'], to: 'queued', update: monitored.admit },

  {
    from: ['asking', 'queued', 'dispatching', 'running'],
    on: 'correct',
    if: ['decidedForOwner', 'writerNext'],
    to: 'filed',
    update: monitored.voidDecision,
    do: ['demote'],
  },
  // Work that is written already goes on to review, but with no live decision only the owner can release it.
  { from: 'open', on: 'correct', if: ['decidedForOwner'], update: monitored.voidDecision, do: ['demote'] },

  {
    from: 'open',
    on: 'ask-remedy',
    if: [...asks, 'hasRemedies', 'knownRemedy'],
    update: [monitored.countQuestion, monitored.awaitRemedyAnswer],
    do: ['putQuestion'],
  },
  {
    from: 'open',
    on: 'remediate',
    if: ['isMonitored', 'inItsScope', 'hasRemedies', 'knownRemedy'],
    update: [monitored.countQuestion, monitored.awaitRemedyAnswer],
    do: ['putQuestion'],
  },
  { from: 'open', on: 'remedy-declined', update: monitored.declineRemedy },
];

const listened = { from: 'verifying', on: 'listened' } as const;

const watchRows: WorkRow[] = [
  {
    from: 'verifying',
    on: 'signal-recurred',
    if: ['watching', 'sinceTheFix'],
    to: 'needs-attention',
    update: [sight, monitored.regress],
  },
  { from: 'open', on: 'signal-recurred', update: sight },
  { from: 'verifying', on: 'watch-due', if: ['watchIsDue'], update: [drawTicket, monitored.listen], do: ['listen'] },
  { ...listened, if: ['forItsOrder', 'stillFiring'], to: 'needs-attention', update: monitored.regress },
  { ...listened, if: ['forItsOrder', 'quietEnough'], to: 'resolved', update: monitored.resolveAsQuiet },
  { ...listened, if: ['forItsOrder', 'worthWaiting'], update: monitored.extendWatch },
  { ...listened, if: ['forItsOrder'], to: 'resolved', update: monitored.resolveAsUnverified },
  { from: 'verifying', on: 'resolve', if: ['watching'], to: 'resolved', update: resolveByArtifact },
  { from: 'verifying', on: 'cancel', if: ['watching'], to: 'cancelled' },
];

export const monitoredRows: WorkRow[] = [...signalRows, ...ladderRows, ...watchRows];
