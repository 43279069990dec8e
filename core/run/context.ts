import type { Attempt, Change, Phase, Remark } from '../attempt/index.ts';
import type { Wait } from '../desk/protocol.ts';
import type { Reason } from '../work/ways-out.ts';
import type { Checkpoint } from './plan.ts';

export interface Proposal {
  readonly number: number;
  readonly before: readonly Phase[];
  readonly phases: readonly Phase[];
  readonly why: string;
  /** The phases whose checkpoints it would void. */
  readonly voids: readonly string[];
  readonly decision: {
    readonly kind: 'approve' | 'reject-with-feedback' | 'reject-and-fail';
    readonly text: string;
    readonly at: number;
  } | null;
}

/** Why the gate last failed. */
export interface Defect {
  readonly kind: string;
  readonly summary: string;
  readonly output: string;
  readonly signature: string;
}

/** The incident for a gate that this run found broken. */
export interface Repair {
  readonly gate: string;
  readonly incident: string;
  /** The artifact on which the run last resumed. */
  readonly artifact: string | null;
  /** The incident has yet to hear that the gate passed, and has not given up. */
  readonly open: boolean;
}

export interface Run {
  readonly id: string;
  readonly title: string;
  readonly by: string;
  readonly requestHash: string;
  readonly filedAt: number;
  readonly archived: boolean;
  readonly phases: readonly Phase[];
  readonly checkpoints: readonly Checkpoint[];
  /** The tree as it stands, which may be past the last checkpoint. */
  readonly head: Change | null;

  readonly tickets: number;
  readonly slot: number | null;
  readonly wait: Wait | null;
  readonly next: 'builder' | 'gate' | 'resolver' | 'proposer';
  /** The live attempt holds the run's lease, and its place in this list is the generation. */
  readonly attempts: readonly Attempt[];
  readonly conversation: readonly Remark[];

  /** Only the owner starts a new epoch, and only that renews the resolvers' budget. */
  readonly epoch: number;
  /** The calls reserved for each rung in this epoch. None is ever given back. */
  readonly calls: readonly number[];
  readonly rung: number;
  readonly defect: Defect | null;
  readonly failure: { readonly reason: Reason; readonly detail: string } | null;

  readonly repairs: readonly Repair[];
  readonly proposals: readonly Proposal[];
  readonly links: readonly string[];
  readonly endedAt: number | null;
}

export const blankRun: Run = {
  id: '',
  title: '',
  by: '',
  requestHash: '',
  filedAt: 0,
  archived: false,
  phases: [],
  checkpoints: [],
  head: null,
  tickets: 0,
  slot: null,
  wait: null,
  next: 'builder',
  attempts: [],
  conversation: [],
  epoch: 1,
  calls: [],
  rung: 0,
  defect: null,
  failure: null,
  repairs: [],
  proposals: [],
  links: [],
  endedAt: null,
};

export const phaseOf = ({ phases, checkpoints }: Run): Phase => phases[checkpoints.length]!;

/** The open repair of the gate that the run is at. */
export const repairOf = (run: Run): Repair | undefined =>
  run.repairs.find(({ gate, open }) => open && gate === phaseOf(run).gate);
