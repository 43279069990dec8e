// The one lifecycle that every contender runs: the same states, guards, context updates and effects.
import { defineMachine, type Command } from '../../core/machine/index.ts';

export interface Job {
  readonly attempts: number;
  readonly approved: boolean;
  readonly releases: number;
}

const fresh: Job = { attempts: 0, approved: false, releases: 0 };
const attempt = ({ attempts, releases }: Job): Job => ({ attempts: attempts + 1, approved: false, releases });
const approve = ({ attempts, releases }: Job): Job => ({ attempts, approved: true, releases });
const release = ({ releases }: Job): Job => ({ attempts: 0, approved: false, releases: releases + 1 });

const by = ['owner'];
const waiting = { waitsOn: 'system' } as const;

export const lifecycle = defineMachine({
  name: 'lifecycle',
  initial: 'filed',
  context: fresh,
  events: {
    dispatch: { by, label: 'Dispatch' },
    start: { by },
    finish: { by },
    pass: { by },
    reject: { by },
    repair: { by, label: 'Repair' },
    approve: { by },
    release: { by, label: 'Release' },
    land: { by },
    deploy: { by },
    verify: { by },
    reopen: { by, label: 'Reopen' },
    cancel: { by, label: 'Cancel' },
  },
  guards: {
    mayAttempt: { test: ({ attempts }: Job) => attempts < 3, refusal: 'It has had three attempts.' },
    isApproved: { test: ({ approved }: Job) => approved, refusal: 'It is not approved.' },
  },
  effects: {
    launch: { target: 'runner', data: ({ attempts }: Job) => attempts },
    push: { target: 'git', data: ({ releases }: Job) => releases },
  },
  states: {
    filed: waiting,
    queued: waiting,
    running: waiting,
    checking: waiting,
    reviewing: waiting,
    stopped: waiting,
    approved: waiting,
    landing: waiting,
    deploying: waiting,
    verifying: waiting,
    resolved: waiting,
    cancelled: { outcome: 'cancelled' },
  },
  rows: [
    { from: 'filed', on: 'dispatch', to: 'queued' },
    { from: 'queued', on: 'start', if: ['mayAttempt'], to: 'running', update: attempt, do: ['launch'] },
    { from: 'running', on: 'finish', to: 'checking', do: ['launch'] },
    { from: 'checking', on: 'pass', to: 'reviewing', do: ['launch'] },
    { from: 'reviewing', on: 'reject', to: 'stopped' },
    { from: 'stopped', on: 'repair', if: ['mayAttempt'], to: 'queued' },
    { from: 'reviewing', on: 'approve', to: 'approved', update: approve },
    { from: 'approved', on: 'release', if: ['isApproved'], to: 'landing', do: ['push'] },
    { from: 'landing', on: 'land', if: ['isApproved'], to: 'deploying', do: ['launch'] },
    { from: 'deploying', on: 'deploy', to: 'verifying' },
    { from: 'verifying', on: 'verify', to: 'resolved', update: release },
    { from: 'resolved', on: 'reopen', to: 'filed' },
    {
      from: ['filed', 'queued', 'running', 'checking', 'reviewing', 'stopped', 'approved'],
      on: 'cancel',
      to: 'cancelled',
    },
  ],
});

/** Once round the lifecycle, with one rejection. */
export const lap = (
  [
    'dispatch',
    'start',
    'finish',
    'pass',
    'reject',
    'repair',
    'start',
    'finish',
    'pass',
    'approve',
    'release',
    'land',
    'deploy',
    'verify',
    'reopen',
  ] as const
).map((type) => ({ type, actor: 'owner', at: 0 }));

export const EFFECTS_A_LAP = 8;

export interface PlainRow {
  readonly from: string;
  readonly on: string;
  readonly to: string;
  readonly guard?: (job: Job) => boolean;
  readonly update?: (job: Job) => Job;
  readonly effect?: (job: Job) => Command;
}

/** The table's own functions, for a peer to call in its own way. */
export const plainRows: PlainRow[] = lifecycle.table.rows.flatMap(
  ({ from, on, to, if: guards, update, do: effects }) => {
    const guard = guards && (lifecycle.table.guards![guards[0]!]!.test as PlainRow['guard']);
    const effect = effects && commandOf(effects[0]!);
    return [from]
      .flat()
      .map((state) => ({ from: state, on, to: to!, guard, update: update as PlainRow['update'], effect }));
  },
);

function commandOf(type: string): (job: Job) => Command {
  const { target, data } = lifecycle.table.effects![type] as { target: string; data: (job: Job) => number };
  return (job) => ({ type, target, data: data(job) });
}
