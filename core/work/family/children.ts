// What a parent knows of its children. They tell it how they stand; it works out which of them may go.
import * as z from 'zod';
import { cost, noCost } from '../../attempt/index.ts';

export const standing = z.object({
  status: z.enum(['unstarted', 'paused', 'queued', 'executing', 'blocked', 'waiting-on-person', 'done', 'cancelled']),
  /** Why it has stopped, as a reason; null if it has not. */
  cause: z.string().nullable(),
  /** It is where it refuses both pause and cancel. */
  committed: z.boolean(),
  /** It or a descendant is in line, for a slot or the lane. */
  inLine: z.boolean(),
  /** With its own descendants. */
  cost,
});
export type Standing = z.infer<typeof standing>;

export interface Child extends Standing {
  readonly id: string;
  readonly key: string;
  readonly title: string;
  readonly description: string;
  /** The siblings that must be done first. */
  readonly after: readonly string[];
  /** Cancelled, and no longer needed: the owner dropped or replaced it. */
  readonly excused: boolean;
}

export const unstarted: Standing = { status: 'unstarted', cause: null, committed: false, inLine: false, cost: noCost };

export const isOver = ({ status }: Child): boolean => status === 'done' || status === 'cancelled';
export const isLost = ({ status, excused }: Child): boolean => status === 'cancelled' && !excused;

export const hasStopped = (child: Child): boolean => child.cause !== null || isLost(child);

export function dependenciesOf(child: Child, siblings: readonly Child[]): Child[] {
  return siblings.filter(({ id }) => child.after.includes(id));
}

export type Cue = 'wait' | 'go' | 'lost';

export function cueFor(child: Child, siblings: readonly Child[]): Cue {
  const dependencies = dependenciesOf(child, siblings);
  if (dependencies.some(({ status }) => status === 'cancelled')) return 'lost';
  return dependencies.every(({ status }) => status === 'done') ? 'go' : 'wait';
}
