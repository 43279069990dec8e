import * as Clock from 'effect/Clock';
import * as Effect from 'effect/Effect';
import * as Latch from 'effect/Latch';

export interface Timers {
  /** Replaces the stream's timer; null clears it. */
  set(stream: string, dueAt: number | null): void;
  /** Rings no later than this. It is for what was read from the store, which a commit may since have overtaken. */
  ringBy(stream: string, dueAt: number): void;
  readonly run: Effect.Effect<never>;
}

/** A sleep does not count the time that a laptop spends asleep, so the wall clock is read at least this often. */
const LONGEST_SLEEP_MS = 30_000;

export function makeTimers(ring: (stream: string) => void): Timers {
  const timers = new Map<string, number>();
  const sooner = Latch.makeUnsafe(false);
  let wakeAt = Infinity;

  function set(stream: string, dueAt: number | null): void {
    if (dueAt === null) return void timers.delete(stream);
    timers.set(stream, dueAt);
    if (dueAt < wakeAt) sooner.openUnsafe();
  }

  const round = Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis;
    sooner.closeUnsafe();
    wakeAt = Infinity;
    for (const [stream, dueAt] of timers) {
      if (dueAt > now) wakeAt = Math.min(wakeAt, dueAt);
      else if (timers.delete(stream)) ring(stream);
    }
    yield* wakeAt === Infinity
      ? sooner.await
      : Effect.timeoutOption(sooner.await, Math.min(wakeAt - now, LONGEST_SLEEP_MS));
  });

  return {
    set,
    ringBy: (stream, dueAt) => set(stream, Math.min(dueAt, timers.get(stream) ?? Infinity)),
    run: Effect.forever(round),
  };
}
