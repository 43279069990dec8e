import * as Effect from 'effect/Effect';
import * as Semaphore from 'effect/Semaphore';

export interface Lock {
  /** Runs the work for each key in turn. A key that is not in use takes no memory. */
  inTurn<A, E>(key: string, work: Effect.Effect<A, E>): Effect.Effect<A, E>;
  inUse(key: string): boolean;
}

export function makeLock(): Lock {
  const locks = new Map<string, { readonly turn: Semaphore.Semaphore; users: number }>();
  return {
    inTurn: (key, work) =>
      Effect.suspend(() => {
        const lock = locks.get(key) ?? { turn: Semaphore.makeUnsafe(1), users: 0 };
        locks.set(key, lock);
        lock.users++;
        const leave = Effect.sync(() => --lock.users === 0 && locks.delete(key));
        return Effect.ensuring(lock.turn.withPermit(work), leave);
      }),
    inUse: (key) => locks.has(key),
  };
}
