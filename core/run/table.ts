// A run is a plan of phases, each ended by a gate. A gate can fail in three ways, and each has its own remedy:
//
// - the code is wrong: resolvers try, rung by rung, within a budget;
// - the gate is wrong: the run is blocked while an incident mends it, since a run never rewrites its own judge;
// - the task is wrong: an agent proposes a new plan, and the run is paused until the owner decides.
import { lookAt, type ReportType } from '../attempt/index.ts';
import { endings, lateRows, liveProcess, supervisionRows } from '../attempt/protocol.ts';
import { defineMachine, type TypedRow, type TypedState } from '../machine/index.ts';
import { defaultPolicy, type Policy } from '../policy.ts';
import { blankRun, type Run } from './context.ts';
import { effects } from './effects.ts';
import { events, reportTypes } from './events.ts';
import { guards } from './guards.ts';
import * as to from './updates.ts';

type Resource = 'process' | 'slot';
type State = TypedState<Run, typeof events, Policy, typeof guards, typeof effects, Resource>;

const working = {
  waitsOn: 'agent',
  holds: ['process', 'slot'],
  entry: { update: to.wantSlot, do: ['askForSlot'] },
  deadline: { at: lookAt, on: 'overdue' },
} as const;

const ending = { update: to.end, do: ['tidy', 'reportEnd'] } as const;

const states = {
  unsubmitted: { label: 'Not submitted', waitsOn: 'person' },
  running: { label: 'Running', ...working },
  resolving: { label: 'Resolving', ...working },
  blocked: { label: 'Blocked by its gate', waitsOn: 'system' },
  paused: { label: 'Proposal waiting', waitsOn: 'person' },
  'needs-attention': { label: 'Needs attention', waitsOn: 'person' },
  succeeded: { label: 'Succeeded', outcome: 'succeeded', entry: ending },
  failed: { label: 'Failed', outcome: 'failed', entry: ending },
} satisfies Record<string, State>;

export type RunState = keyof typeof states;

const open = ['running', 'resolving', 'blocked', 'paused', 'needs-attention'] as const;
const sets = { 'with-process': ['running', 'resolving'], open, any: [...open, 'succeeded', 'failed'] } as const;

type Row = TypedRow<RunState, keyof typeof sets, Run, typeof events, Policy, typeof guards, typeof effects, Resource>;
const reported = endings<Extract<Row, { on: ReportType }>>;

const stop = { to: 'needs-attention' } as const;
const passed = { from: 'running', on: 'gated' } as const;

const phaseRows: Row[] = [
  { from: 'unsubmitted', on: 'submit', if: ['knownGates'], to: 'running', update: to.submit },
  { from: 'with-process', on: 'slot-granted', if: ['forItsSlot', 'idle'], update: to.orderNext, do: ['launch'] },
  { from: 'with-process', on: 'slot-deferred', if: ['forItsSlot', 'idle'], update: to.noteWait },
  ...supervisionRows,
  ...reported([
    { from: 'running', on: 'built', if: ['trespasses'], update: to.recordTrespass, ...stop },
    { from: 'running', on: 'built', if: ['changesTree'], to: 'running', update: to.adoptTree },
    { from: 'running', on: 'built', if: ['findsItDone'], to: 'running', update: to.adoptTree },
    { from: 'running', on: 'built', if: ['asks'], update: to.recordQuestion, ...stop },
    { from: 'running', on: 'built', if: ['declines'], update: to.recordDecline, ...stop },
    { from: 'running', on: 'built', update: to.recordFalseResult, ...stop },

    {
      ...passed,
      if: ['passed', 'lastPhase', 'changedAnything'],
      to: 'succeeded',
      update: [to.checkpoint, to.linkChange],
      do: ['reportPassedGate', 'handOver'],
    },
    { ...passed, if: ['passed', 'lastPhase'], to: 'succeeded', update: to.checkpoint, do: ['reportPassedGate'] },
    { ...passed, if: ['passed'], to: 'running', update: to.checkpoint, do: ['reportPassedGate'] },
  ]),
];

const gateRows: Row[] = [
  ...reported([
    // It goes back to the same incident, and so to the owner. A new one for each new version would never end.
    {
      from: 'running',
      on: 'gated',
      if: ['gateIsWrong', 'wasRepaired'],
      to: 'blocked',
      update: to.noteDefect,
      do: ['reportFailedGate'],
    },
    {
      from: 'running',
      on: 'gated',
      if: ['gateIsWrong'],
      to: 'blocked',
      update: [to.noteDefect, to.awaitIncident],
      do: ['reportBrokenGate'],
    },
  ]),
  { from: 'blocked', on: 'gate-repaired', if: ['itsIncident'], to: 'running', update: to.noteRepair },
  { from: 'blocked', on: 'gate-abandoned', if: ['itsIncident'], update: to.recordAbandonment, ...stop },
];

const approved = [to.recordDecision, to.adoptPlan, to.newEpoch];

const taskRows: Row[] = [
  ...reported([
    {
      from: 'running',
      on: 'gated',
      if: ['taskIsWrong'],
      to: 'resolving',
      update: [to.noteDefect, to.next('proposer')],
    },
    { from: 'resolving', on: 'replanned', if: ['soundProposal'], to: 'paused', update: to.recordProposal },
    { from: 'resolving', on: 'replanned', update: to.recordUnsoundProposal, ...stop },
  ]),
  {
    from: 'paused',
    on: 'approve',
    if: ['currentProposal', 'leavesNothingToDo', 'keepsAChange'],
    to: 'succeeded',
    update: [...approved, to.linkChange],
    do: ['handOver'],
  },
  { from: 'paused', on: 'approve', if: ['currentProposal', 'leavesNothingToDo'], to: 'succeeded', update: approved },
  { from: 'paused', on: 'approve', if: ['currentProposal'], to: 'running', update: approved },
  {
    from: 'paused',
    on: 'reject-with-feedback',
    if: ['currentProposal'],
    to: 'resolving',
    update: [to.recordDecision, to.passFeedback],
  },
  { from: 'paused', on: 'reject-and-fail', if: ['currentProposal'], to: 'failed', update: to.recordDecision },
];

const codeRows: Row[] = reported([
  { from: 'running', on: 'gated', if: ['hasCallLeft'], to: 'resolving', update: [to.reserveCall, to.noteDefect] },
  { from: 'running', on: 'gated', update: [to.noteDefect, to.exhaust], ...stop },
  {
    from: 'resolving',
    on: 'built',
    if: ['trespasses', 'hasCallLeft'],
    to: 'resolving',
    update: [to.recordTrespass, to.reserveCall],
  },
  { from: 'resolving', on: 'built', if: ['trespasses'], update: [to.recordTrespass, to.exhaust], ...stop },
  { from: 'resolving', on: 'built', if: ['changesTree'], to: 'running', update: to.adoptTree },
  { from: 'resolving', on: 'built', if: ['hasCallLeft'], to: 'resolving', update: to.reserveCall },
  { from: 'resolving', on: 'built', update: to.exhaust, ...stop },
  { from: 'resolving', on: 'failed', if: ['resolverNext', 'hasCallLeft'], to: 'resolving', update: to.reserveCall },
  { from: 'resolving', on: 'failed', if: ['resolverNext'], update: to.exhaust, ...stop },
]);

const ownerRows: Row[] = [
  ...reported([{ from: 'with-process', on: 'failed', update: to.recordFault, ...stop }]),
  { from: 'needs-attention', on: 'answer', if: ['wasAsked'], to: 'running', update: to.answer },
  { from: 'needs-attention', on: 'retry', if: ['outOfBudget'], to: 'running', update: to.newEpoch },
  { from: 'needs-attention', on: 'retry', if: ['proposerNext'], to: 'resolving' },
  { from: 'needs-attention', on: 'retry', to: 'running' },
  { from: 'needs-attention', on: 'revise', to: 'running', update: [to.passFeedback, to.next('builder')] },
  { from: 'needs-attention', on: 'replan', to: 'resolving', update: to.next('proposer') },
  { from: 'open', on: 'cancel', to: 'failed' },
  { from: 'any', on: 'archive', if: ['unarchived'], update: to.setArchived },
  { from: 'any', on: 'reactivate', if: ['archived'], update: to.setArchived },
];

export const run = defineMachine({
  name: 'run',
  initial: 'unsubmitted',
  context: blankRun,
  policy: defaultPolicy,
  events,
  guards,
  effects,
  resources: {
    process: liveProcess,
    slot: {
      held: ({ slot }: Run) => slot !== null,
      do: 'freeSlot',
      free: (held: Run) => ({ ...held, slot: null, wait: null }),
    },
  },
  states,
  sets,
  mainWay: ['running', 'succeeded'],
  rows: [...phaseRows, ...gateRows, ...taskRows, ...codeRows, ...ownerRows, ...lateRows<Row>(reportTypes)],
});
