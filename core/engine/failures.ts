import * as Effect from 'effect/Effect';
import * as Schedule from 'effect/Schedule';

export type Report = (error: Error, doing: string) => void;

export const asError = (cause: unknown): Error => (cause instanceof Error ? cause : new Error(String(cause)));

/** A call through a port, whose rejection is an ordinary failure. */
export const call = <A>(port: () => Promise<A>): Effect.Effect<A, Error> =>
  Effect.tryPromise({ try: port, catch: asError });

export const backOff = Schedule.min([Schedule.exponential('250 millis'), Schedule.spaced('15 seconds')]);

/** For work that may not be dropped: a full disk or a store that is down only delays it. */
export function persist<A>(work: Effect.Effect<A, Error>, doing: string, report: Report): Effect.Effect<A> {
  return work.pipe(
    Effect.tapError((error) => Effect.sync(() => report(error, doing))),
    Effect.retry(backOff),
    Effect.orDie,
  );
}
