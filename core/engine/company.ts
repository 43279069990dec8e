// Several engines on one store. Commits need no help, since each checks its revision. What they must share is who
// delivers what, and the news of each other's commits.
import * as Effect from 'effect/Effect';
import { call, persist, type Report } from './failures.ts';
import { routeOf, type Deliver, type Outbox } from './outbox.ts';
import type { Company, Journal, Pending } from './store.ts';

export interface SharedPorts {
  readonly journal: Journal;
  readonly company: Company;
  readonly deliver: Deliver;
  readonly fork: (work: Effect.Effect<void>) => void;
  readonly report: Report;
}

/** Here the store is the queue: an effect in hand only says which route to look at. */
export function makeSharedOutbox({ journal, company, deliver, fork, report }: SharedPorts): Outbox {
  /** The routes at work, each with whether to look at it again. */
  const roused = new Map<string, boolean>();

  const drain = Effect.fnUntraced(function* (route: string, stream: string) {
    const insist = <A>(port: () => Promise<A>): Effect.Effect<A> =>
      persist(call(port), `delivering for ${stream}`, report);
    const waiting = insist(async () =>
      ((await journal.load(stream))?.outbox ?? []).filter((pending) => routeOf(pending) === route),
    );

    while (roused.get(route)) {
      roused.set(route, false);
      if (!(yield* insist(() => company.claim(route)))) continue;
      const effects = yield* waiting;
      for (const pending of effects) yield* deliver(pending, true);
      yield* insist(() => company.release(route, effects));
      // Whoever was turned away meanwhile has left their effects to this one.
      if ((yield* waiting).length > 0) roused.set(route, true);
    }
    roused.delete(route);
  });

  function add(effects: readonly Pending[]): void {
    for (const [route, stream] of new Map(effects.map((pending) => [routeOf(pending), pending.stream]))) {
      const idle = !roused.has(route);
      roused.set(route, true);
      if (idle) fork(drain(route, stream));
    }
  }

  return {
    add,
    async recover(read, effectsIn) {
      const answer = await read();
      add(effectsIn(answer));
      return answer;
    },
    size: () => roused.size,
  };
}
