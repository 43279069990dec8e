// Everything that the work table remembers about one item. Every key is always present, so every context has one shape.
import { isWriter, type AgentRole, type Attempt, type Change, type Remark, type Selection } from '../attempt/index.ts';
import type { Wait } from '../desk/protocol.ts';
import type { Child } from './family/children.ts';
import { filingOf, type Filing, type Gap } from './filing.ts';
import type { GateRepair } from './gate/repair.ts';
import type { Monitored } from './monitored/context.ts';
import type { Pull } from './pull/protocol.ts';
import type { Reason } from './ways-out.ts';

export interface Failure {
  readonly reason: Reason;
  readonly detail: string;
  readonly findings: readonly string[];
  /** What a forge said about it. */
  readonly untrusted: string | null;
  /** The role that `retry` launches again. */
  readonly role: Work['next'];
  /** The work that `repair` starts from; null where there is nothing for a fixer to mend. */
  readonly salvage: Change | null;
}

export interface Evidence {
  readonly commit: string;
  readonly at: number;
}

/** What is known of production, from the lane's grant onwards. */
export interface Production {
  /** The desk's last verified commit, when the lane was granted. */
  readonly lastVerified: string | null;
  /** Where a rollback would go. */
  readonly previous: string | null;
  /** The commit being deployed or verified. */
  readonly target: string | null;
  /** Why it is: the item's own deploy, one forced past the last verified commit, or a rollback. */
  readonly purpose: 'release' | 'forced' | 'rollback';
  /** The last survey found that deploying would take production back. */
  readonly behind: boolean;
  /** Why the deploy being verified was cut short; null if it was not, or if none was run. */
  readonly cutShort: string | null;
  readonly rolledBack: boolean;
}

export interface Resolution {
  readonly kind:
    | 'deployed'
    | 'verified'
    | 'unverified'
    | 'landed'
    | 'already-satisfied'
    | 'gate-passed'
    | 'artifact'
    | 'children'
    | 'report'
    | 'imported';
  readonly at: number;
  readonly commit: string | null;
  /** The owner's artifact, the reviewer's confirmation, or the report. */
  readonly evidence: string | null;
}

export interface Work {
  readonly id: string;
  readonly filing: Filing;
  readonly filedAt: number;
  readonly gaps: readonly Gap[];
  /** An imported record of the past. It never dispatches. */
  readonly historical: boolean;
  readonly paused: boolean;
  /** The pause came from its family, whose resuming lifts no other. */
  readonly pausedByParent: boolean;
  readonly archived: boolean;
  /** Archived while it needed a person. It asks for attention again only when something new happens. */
  readonly dismissed: boolean;
  /** The owner threw its unlanded work away. */
  readonly discarded: boolean;

  /** The last ticket drawn. Each request to the desk, git or production draws one. */
  readonly tickets: number;
  /** The ticket of its slot, or of its place in line for one. */
  readonly slot: number | null;
  readonly lane: { readonly ticket: number; readonly granted: boolean } | null;
  readonly wait: Wait | null;

  /** The role of the attempt that is under way, or that starts once there is a slot. */
  readonly next: Exclude<AgentRole, 'resolver' | 'proposer'> | 'checks';
  readonly attempts: readonly Attempt[];
  /** The selection that writers use in place of the filing's. */
  readonly profile: Selection | null;
  readonly plainBrief: boolean;
  readonly conversation: readonly Remark[];
  /** Its last question is still open. Going on in any other way than by answering closes it. */
  readonly asking: boolean;
  /** What the next writer is to mend. It outlives attempts that end without mending it. */
  readonly trouble: Pick<Failure, 'reason' | 'detail' | 'findings' | 'untrusted'> | null;
  /** The last failure. It is current only while the item needs attention. */
  readonly failure: Failure | null;

  /** How much of each finite allowance is used. */
  readonly repairs: number;
  readonly escalations: number;
  readonly rebases: number;

  readonly change: Change | null;
  readonly approval: (Evidence & { readonly attempt: string }) | null;
  /** Leave to release, from the owner or by default. It survives a clean rebase, and lapses with any new writer. */
  readonly leave: 'owner' | 'default' | null;
  /** When leave is given by default, at rung 2. */
  readonly leaveDueAt: number | null;
  readonly pull: Pull | null;
  readonly landed: Evidence | null;
  /** How a landed change had failed when a writer was sent to fix it forward. */
  readonly setAside: Pick<Work, 'change' | 'approval' | 'failure' | 'production'> | null;
  readonly production: Production;
  readonly live: Evidence | null;
  readonly resolution: Resolution | null;

  /** Null unless it came from monitors. */
  readonly monitored: Monitored | null;
  /** Null unless it is the repair of a gate. */
  readonly gate: GateRepair | null;

  readonly parent: string | null;
  /** 1 for an item that has no parent. */
  readonly level: number;
  /** False for a child, until what it depends on is done. */
  readonly cued: boolean;
  readonly children: readonly Child[];
  /** Items that this one led to, other than its children. */
  readonly links: readonly string[];
}

export const unknownProduction: Production = {
  lastVerified: null,
  previous: null,
  target: null,
  purpose: 'release',
  behind: false,
  cutShort: null,
  rolledBack: false,
};

export const blankWork: Work = {
  id: '',
  filing: filingOf({ kind: 'incident', title: '' }),
  filedAt: 0,
  gaps: [],
  historical: false,
  paused: false,
  pausedByParent: false,
  archived: false,
  dismissed: false,
  discarded: false,
  tickets: 0,
  slot: null,
  lane: null,
  wait: null,
  next: 'builder',
  attempts: [],
  profile: null,
  plainBrief: false,
  conversation: [],
  asking: false,
  trouble: null,
  failure: null,
  repairs: 0,
  escalations: 0,
  rebases: 0,
  change: null,
  approval: null,
  leave: null,
  leaveDueAt: null,
  pull: null,
  landed: null,
  setAside: null,
  production: unknownProduction,
  live: null,
  resolution: null,
  monitored: null,
  gate: null,
  parent: null,
  level: 1,
  cued: true,
  children: [],
  links: [],
};

export const isClaim = ({ base, commit }: Change): boolean => base === commit;

/** The change is on the branch. Landing is final. A later claim about that same commit is no change. */
export const hasLanded = ({ change, landed }: Work): boolean =>
  landed !== null && landed.commit === change?.commit && !isClaim(change);

/** The last thing that a writer made, however its attempt ended, unless that has landed or been discarded. */
export function keptWork(work: Work): Change | null {
  if (work.discarded || hasLanded(work)) return null;
  const since = work.landed?.at ?? -Infinity;
  const writers = work.attempts.filter(({ role, orderedAt }) => isWriter(role) && orderedAt >= since);
  const reports = writers.map(({ report, late }) => late ?? report);
  const kept = reports.findLast((report) => report !== null && report.commit !== report.base);
  return kept ? { base: kept.base!, commit: kept.commit! } : null;
}

/** The question that the item is waiting to have answered. */
export const openQuestion = ({ asking, conversation }: Work): Remark | undefined =>
  asking ? conversation.findLast(({ kind }) => kind === 'question') : undefined;
