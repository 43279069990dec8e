// What a parent knows of its children. They tell it how they stand; it works out which of them may go.
import * as z from 'zod';
import { cost, noCost } from '../../attempt/index.ts';

export const standing = z.object({
  status: z.enum(['unstarted', 'paused', 'queued', 'executing', 'blocked', 'waiting-on-person', 'done', 'cancelled']),
  /** Why it has stopped, as a reason; null if it has not. */
  cause: z.string().nullable(),
  /** It is where it refuses both pause and cancel. */
  committed: z.boolean(),
  /** It or a descendant is in line for a slot, or has been cued to join it. */
  inLine: z.boolean(),
  /** How many of it and its descendants are in line for the release lane. */
  forLane: z.number(),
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

export const unstarted: Standing = {
  status: 'unstarted',
  cause: null,
  committed: false,
  inLine: false,
  forLane: 0,
  cost: noCost,
};

export const isOver = ({ status }: Child): boolean => status === 'done' || status === 'cancelled';
export const isLost = ({ status, excused }: Child): boolean => status === 'cancelled' && !excused;

export const hasStopped = (child: Child): boolean => child.cause !== null || isLost(child);

export function dependenciesOf(child: Child, siblings: readonly Child[]): Child[] {
  return siblings.filter(({ id }) => child.after.includes(id));
}

/** It no longer waits for the cancelled, but for what they waited for, so a chain keeps its order. */
export function bypassCancelled(child: Child, siblings: readonly Child[]): Child {
  const cancelled = new Map(
    siblings.filter(({ status }) => status === 'cancelled').map(({ id, after }) => [id, after]),
  );
  const awaited = new Set(child.after);
  for (const id of awaited) for (const earlier of cancelled.get(id) ?? []) awaited.add(earlier);
  return { ...child, after: [...awaited].filter((id) => !cancelled.has(id)) };
}

export type Cue = 'wait' | 'go' | 'lost';

export function cueFor(child: Child, siblings: readonly Child[]): Cue {
  const dependencies = dependenciesOf(child, siblings);
  if (dependencies.some(({ status }) => status === 'cancelled')) return 'lost';
  return dependencies.every(({ status }) => status === 'done') ? 'go' : 'wait';
}
