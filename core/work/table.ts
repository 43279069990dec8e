// The way of a change. This table is the specification: read its chapters in order.
//
//   filed → queued → dispatching → running → checking → reviewing → approved → integrating → landing → deploying
//         → verifying → resolved
//
// Any failure stops the item in `needs-attention`, with a reason and that reason's ways out. Three habits keep it true:
//
// - Nothing is believed. A report counts only for the live attempt, an answer only for the ticket that asked, a
//   verdict only for the whole hash, and a deploy only once production reports it.
// - Nothing starts uninvited. An attempt follows from a person's action, the step before it, or a finite allowance.
// - Nothing leaks. A state lists what it may hold, and entering it gives back the rest.
import { lateRows } from '../attempt/protocol.ts';
import { defineMachine, type CommandOf, type Machine } from '../machine/index.ts';
import { defaultPolicy } from '../policy.ts';
import { blankWork, type Work } from './context.ts';
import { effects } from './effects.ts';
import { events, reportTypes, type WorkEvent } from './events.ts';
import { tellFamily } from './family/letters.ts';
import { guards } from './guards.ts';
import { withdrawLapsedRemedy } from './monitored/effects.ts';
import { attemptRows } from './rows/attempts.ts';
import { buildingRows } from './rows/building.ts';
import { controlRows } from './rows/control.ts';
import { filingRows } from './rows/filing.ts';
import { gateRows } from './rows/gate.ts';
import { intentRows } from './rows/intents.ts';
import { monitoredRows } from './rows/monitored.ts';
import { pullRows } from './rows/pull.ts';
import { recoveryRows } from './rows/recovery.ts';
import { releasingRows } from './rows/releasing.ts';
import { resources, sets, states, type WorkRow, type WorkState } from './states.ts';

export const work: Machine<WorkState, Work, WorkEvent, CommandOf<typeof effects>> = defineMachine({
  name: 'work',
  initial: 'unfiled',
  context: blankWork,
  policy: defaultPolicy,
  events,
  guards,
  effects,
  resources,
  states,
  sets,
  mainWay: [
    'filed',
    'queued',
    'dispatching',
    'running',
    'checking',
    'reviewing',
    'approved',
    'integrating',
    'landing',
    'deploying',
    'verifying',
    'resolved',
  ],
  rows: [
    ...filingRows,
    ...attemptRows,
    ...buildingRows,
    ...gateRows,
    ...releasingRows,
    ...recoveryRows,
    ...controlRows,
    ...intentRows,
    ...monitoredRows,
    ...pullRows,
    ...lateRows<WorkRow>(reportTypes),
  ],
  tell: (before, after) => [...tellFamily(before, after), ...withdrawLapsedRemedy(before, after)],
});
