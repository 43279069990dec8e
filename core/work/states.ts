// Where an item can be: who it waits on there, what it may hold, what entering does, and when to stop waiting.
import { lookAt } from '../attempt/index.ts';
import { liveProcess } from '../attempt/protocol.ts';
import type { Resource, TypedRow, TypedState } from '../machine/index.ts';
import type { Policy } from '../policy.ts';
import type { Work } from './context.ts';
import type { effects } from './effects.ts';
import type { events } from './events.ts';
import type { guards } from './guards.ts';
import { admit, noting } from './monitored/updates.ts';
import { drawTicket, next, orderNext, wantSlot } from './updates/attempts.ts';
import { surface } from './updates/filing.ts';
import { wantLane } from './updates/releasing.ts';

type Events = typeof events;
type Guards = typeof guards;
type Effects = typeof effects;

/** Holding a slot or the lane includes holding a place in line for it. */
export const resources = {
  process: liveProcess,
  slot: { held: ({ slot }) => slot !== null, do: 'freeSlot', free: (work) => ({ ...work, slot: null, wait: null }) },
  lane: {
    held: ({ lane }) => lane !== null,
    do: 'freeLane',
    // What is being waited for now, if anything, is a slot.
    free: (work) => ({ ...work, lane: null, wait: work.slot === null ? null : work.wait }),
  },
  question: {
    held: ({ monitored }) => monitored !== null && monitored.question !== null,
    do: 'withdrawQuestion',
    free: (work) => noting(work, { question: null }),
  },
  admission: {
    held: ({ monitored }) => monitored !== null && monitored.admission !== null,
    do: 'leaveLadder',
    free: admit,
  },
} satisfies Record<string, Resource<Work, keyof Effects>>;

type State = TypedState<Work, Events, Policy, Guards, Effects, keyof typeof resources>;

const attempting = {
  holds: ['process', 'slot', 'lane'],
  deadline: { at: lookAt, on: 'overdue' },
} as const;
const launching = { update: orderNext, do: ['launch'] } as const;
const askingForSlot = { update: [drawTicket, wantSlot], do: ['askForSlot'] } as const;

export const states = {
  unfiled: { label: 'Not filed', waitsOn: 'person' },
  filed: { label: 'Filed', waitsOn: 'person' },
  asking: { label: 'Asking', waitsOn: 'person', holds: ['question', 'admission'] },
  idea: { label: 'Idea', waitsOn: 'person' },
  planning: { label: 'Planning', waitsOn: 'agent', ...attempting, entry: launching },
  planned: { label: 'Planned', waitsOn: 'person' },
  routing: { label: 'Routing', waitsOn: 'agent', ...attempting, entry: launching },
  'waiting-on-children': { label: 'Waiting on its children', waitsOn: 'system' },

  // A paused item rests in `queued` or `approved`, asking for nothing, until resuming enters the state again.
  queued: {
    label: 'Queued',
    waitsOn: 'system',
    holds: ['slot', 'lane'],
    entry: { if: ['active', 'notInLine'], ...askingForSlot },
  },
  dispatching: { label: 'Starting', waitsOn: 'system', ...attempting, entry: launching },
  running: { label: 'Running', waitsOn: 'agent', ...attempting },
  checking: {
    label: 'Checking',
    waitsOn: 'system',
    ...attempting,
    entry: { ...launching, update: [next('checks'), orderNext] },
  },
  reviewing: {
    label: 'In review',
    waitsOn: 'agent',
    ...attempting,
    entry: { if: ['idle'], update: [next('reviewer'), ...askingForSlot.update], do: askingForSlot.do },
  },
  approved: {
    label: 'Approved',
    waitsOn: 'person',
    // Every way in gives up the lane first. What the item then holds here is its place in line.
    entry: { if: ['active', 'mayRelease', 'forgeIsReady'], update: [drawTicket, wantLane], do: ['askForLane'] },
    deadline: { at: ({ paused, leaveDueAt }) => (paused ? null : leaveDueAt), on: 'leave-due' },
  },
  proposing: { label: 'Opening a pull request', waitsOn: 'system', entry: { update: drawTicket, do: ['propose'] } },
  integrating: {
    label: 'Integrating',
    waitsOn: 'system',
    holds: ['lane'],
    entry: { update: drawTicket, do: ['integrate'] },
  },
  landing: { label: 'Landing', waitsOn: 'system', holds: ['lane'], entry: { update: drawTicket, do: ['push'] } },
  deploying: {
    label: 'Deploying',
    waitsOn: 'system',
    ...attempting,
    holds: ['process', 'lane'],
    entry: { if: ['idle'], update: drawTicket, do: ['survey'] },
  },
  verifying: {
    label: 'Verifying',
    waitsOn: 'system',
    holds: ['lane'],
    entry: { if: ['leavesGatesAlone'], update: drawTicket, do: ['verify'] },
    deadline: { at: ({ monitored }) => monitored?.watch?.listenAt ?? null, on: 'watch-due' },
  },

  'needs-attention': { label: 'Needs attention', waitsOn: 'person', entry: { update: surface } },
  resolved: { label: 'Resolved', outcome: 'resolved', entry: { do: ['tidy', 'releaseSignals'] } },
  cancelled: { label: 'Cancelled', outcome: 'cancelled', entry: { do: ['tidy', 'releaseSignals', 'abandonRuns'] } },
} satisfies Record<string, State>;

export type WorkState = keyof typeof states;

const inAttempt = ['dispatching', 'running', 'checking', 'reviewing', 'planning', 'routing'] as const;
const unstarted = ['filed', 'asking', 'idea', 'planned'] as const;
const inFlight = ['queued', ...inAttempt, 'approved', 'integrating', 'waiting-on-children', 'needs-attention'] as const;
/** Once a push or a deploy is ordered it cannot be called back, so these refuse both pause and cancel. */
export const committed = ['proposing', 'landing', 'deploying', 'verifying'] as const;
const open = [...unstarted, ...inFlight, ...committed] as const;

export const sets = {
  'in-attempt': inAttempt,
  'with-process': [...inAttempt, 'deploying'],
  unstarted,
  'in-flight': inFlight,
  open,
  any: [...open, 'resolved', 'cancelled'],
} satisfies Record<string, readonly WorkState[]>;

export type WorkRow = TypedRow<
  WorkState,
  keyof typeof sets,
  Work,
  Events,
  Policy,
  Guards,
  Effects,
  keyof typeof resources
>;
