// Effects go out at least once, in order for each stream and target. Each such pair has a queue and a fiber of its own,
// so a slow target holds up no other.
import * as Effect from 'effect/Effect';
import { isMessage } from '../machine/index.ts';
import type { Journal, Pending } from './store.ts';

/** `found` says that the effect came from the store and not from a commit just made, so it may be a repeat. */
export type Deliver = (pending: Pending, found: boolean) => Effect.Effect<void>;

export interface Outbox {
  /** Takes the effects of a commit just made. */
  add(effects: readonly Pending[]): void;
  /** Reads the store, and takes up the effects in the answer, which another process or an earlier life may have begun on. */
  recover<A>(read: () => Promise<A>, effectsIn: (answer: A) => readonly Pending[]): Promise<A>;
  /** How many effects have yet to be delivered. */
  size(): number;
}

export const keyOf = ({ stream, revision, index }: Pending): string => `${stream}:${revision}:${index}`;

export const routeOf = ({ stream, effect }: Pending): string =>
  isMessage(effect) ? `${stream}\n@${effect.letter.id}` : `${stream}\n${effect.target}`;

export function makeOutbox(journal: Journal, deliver: Deliver, fork: (work: Effect.Effect<void>) => void): Outbox {
  // A map keeps its order of insertion, and its iterator sees what is added on the way: it is the queue.
  const queues = new Map<string, Map<string, readonly [Pending, boolean]>>();
  // An answer from the store is already old. For each read under way, this holds what has been delivered since it began.
  const reads = new Set<Set<string>>();

  const drain = Effect.fnUntraced(function* (route: string) {
    const queue = queues.get(route)!;
    for (const [key, [pending, found]] of queue) {
      yield* deliver(pending, found);
      journal.acknowledge(pending);
      queue.delete(key);
      for (const delivered of reads) delivered.add(key);
    }
    queues.delete(route);
  });

  function add(effects: readonly Pending[], found: boolean): void {
    const opened: string[] = [];
    for (const pending of effects) {
      const route = routeOf(pending);
      if (!queues.has(route)) opened.push(route);
      const queue = queues.get(route) ?? new Map();
      queues.set(route, queue.set(keyOf(pending), [pending, found]));
    }
    for (const route of opened) fork(drain(route));
  }

  const recover: Outbox['recover'] = async (read, effectsIn) => {
    const delivered = new Set<string>();
    reads.add(delivered);
    try {
      const answer = await read();
      const undelivered = effectsIn(answer).filter((pending) => !delivered.has(keyOf(pending)));
      add(undelivered, true);
      return answer;
    } finally {
      reads.delete(delivered);
    }
  };

  return {
    add: (effects) => add(effects, false),
    recover,
    size: () => [...queues.values()].reduce((sum, queue) => sum + queue.size, 0),
  };
}
