// Delivering one effect. A message never expires; a command is tried a bounded number of times and ends in an event.
import * as Effect from 'effect/Effect';
import { isMessage, type Command, type Input } from '../machine/index.ts';
import type { Send } from './commit.ts';
import { asError, backOff, call, persist, type Report } from './failures.ts';
import type { Handler, Hosted, Observer } from './host.ts';
import { keyOf, type Deliver } from './outbox.ts';
import type { Journal, Pending } from './store.ts';

export interface DeliveryPorts {
  readonly journal: Journal;
  readonly hosted: ReadonlyMap<string, Hosted>;
  readonly observers: readonly Observer[];
  readonly send: Send;
  /** Fires when the engine closes. */
  readonly closed: AbortSignal;
  readonly report: Report;
}

const DEFAULT_RETRIES = 4;

export function makeDeliver({ journal, hosted, observers, send, closed, report }: DeliveryPorts): Deliver {
  /** A refusal is an answer, and so a delivery. The effect's key is the event's id, which makes a repeat harmless. */
  function tell(machine: string, id: string, input: Input, actor: string, eventId: string): Effect.Effect<void> {
    const sending = call(() => {
      const table = hosted.get(machine);
      if (table === undefined) throw new Error(`No table "${machine}" is hosted.`);
      return send(table, id, input, { actor, eventId }, closed);
    });
    return Effect.asVoid(persist(sending, `telling ${id} "${input.type}"`, report));
  }

  function handlerFor(machine: string, type: string): Handler | undefined {
    return hosted.get(machine)?.handlers[type] ?? observers.find(({ handlers }) => type in handlers)?.handlers[type];
  }

  const carryOut = Effect.fnUntraced(function* (pending: Pending, { type, data }: Command, found: boolean) {
    const { machine, stream } = pending;
    const key = keyOf(pending);
    const doing = `"${type}" for ${stream}`;
    // Its answer may have been stored just before a crash. The stream has acted on that, so it must not happen again.
    if (
      found &&
      (yield* persist(
        call(() => journal.hasEvent(stream, key)),
        doing,
        report,
      ))
    )
      return;

    // Tables must bring all their handlers, so this was an observer's, and that observer is no longer configured.
    const handler = handlerFor(machine, type);
    if (handler === undefined) return report(new Error('Nothing handles it any more.'), doing);

    const reply = yield* attempt(handler, data, key, stream).pipe(
      Effect.tapError((error) => Effect.sync(() => report(error, doing))),
      Effect.retry({ schedule: backOff, times: handler.retries ?? DEFAULT_RETRIES }),
      Effect.catch((error) => Effect.try({ try: () => handler.giveUp?.(data, error), catch: asError })),
      Effect.catch((error) => Effect.sync(() => report(error, `giving up ${doing}`))),
    );
    if (reply) yield* tell(machine, stream, reply, 'system', key);
  });

  return (pending, found) => {
    const { effect } = pending;
    if (!isMessage(effect)) return carryOut(pending, effect, found);
    const { machine, id, event } = effect.letter;
    return tell(machine, id, event, pending.machine, keyOf(pending));
  };
}

function attempt(
  handler: Handler,
  data: unknown,
  key: string,
  stream: string,
): Effect.Effect<Input | null | void, Error> {
  const run = Effect.suspend(() => {
    // Node makes a controller's signal on first use, which costs as much as all the rest of a delivery.
    const controller = new AbortController();
    const delivery = {
      key,
      stream,
      get signal() {
        return controller.signal;
      },
    };
    return Effect.onInterrupt(
      call(async () => handler.run(data, delivery)),
      () => Effect.sync(() => controller.abort()),
    );
  });
  if (handler.timeoutMs === undefined) return run;
  const late = new Error(`No answer within ${handler.timeoutMs / 1000} s.`);
  return Effect.timeoutOrElse(run, { duration: handler.timeoutMs, orElse: () => Effect.fail(late) });
}
