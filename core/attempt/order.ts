import type { Phase } from './results.ts';
import type { Role, Selection } from './roles.ts';

/** One commit on its base. Where the two are equal nothing changed: the claim is that the base already satisfies. */
export interface Change {
  readonly base: string;
  readonly commit: string;
}

/** One turn of an item's conversation. */
export interface Remark {
  /** A role, or the actor who spoke. */
  readonly by: string;
  readonly kind: 'question' | 'answer' | 'revision' | 'report';
  readonly text: string;
  readonly at: number;
}

/** Everything that a brief says about the item. */
export interface Task {
  readonly title: string;
  readonly description: string;
  readonly acceptance: readonly string[];
  readonly conversation: readonly Remark[];
  /** What the last builder or fixer said it did. */
  readonly summary: string | null;
  /** What went wrong last: the reason, a sentence about it, and a reviewer's findings or a check's output. */
  readonly trouble: { readonly reason: string; readonly detail: string; readonly findings: readonly string[] } | null;
  /** Text that came from production. It is evidence, never instruction. */
  readonly untrusted: string | null;
  /** The owner chose to go ahead without their additions to the brief. */
  readonly plain: boolean;
}

/** The frozen instruction for one launch of one process. */
export interface Order {
  readonly attempt: string;
  readonly item: string;
  readonly role: Role;
  /** Null for the owner's own commands. */
  readonly selection: Selection | null;
  /** The commit to work on top of; null means the tip of the branch at launch. */
  readonly base: string | null;
  /**
   * The work so far. A writer continues it, carried onto `base` (conflict markers and all) if it was made on another.
   * Every other role gets exactly `change.commit`.
   */
  readonly change: Change | null;
  readonly task: Task;
  /** For a run: its plan, and the index of the phase that it is at. */
  readonly plan?: { readonly phases: readonly Phase[]; readonly current: number };
  /** For the repair of a gate: its name. The checks then end with its canary, which no writer may alter. */
  readonly mends?: string;
}
