// Runs tables durably. It does no I/O of its own: storage, adapters and even time are handed to it.
//
//   event ──► step ──► one commit: event + snapshot + effects + timer ──► outbox ──► adapters, other streams ──► event
import * as Clock from 'effect/Clock';
import * as Context from 'effect/Context';
import * as Effect from 'effect/Effect';
import * as Exit from 'effect/Exit';
import * as FiberSet from 'effect/FiberSet';
import * as Scope from 'effect/Scope';
import {
  deadlineOf,
  type AnyEvent,
  type Input,
  type Machine,
  type Snapshot,
  type Unstamped,
} from '../machine/index.ts';
import { makeSend, type Sender, type Sent } from './commit.ts';
import { makeSharedOutbox } from './company.ts';
import { makeDeliver } from './deliver.ts';
import { asError, call, persist, type Report } from './failures.ts';
import type { Change, Hosted, Observer } from './host.ts';
import { makeLock } from './lock.ts';
import { makeOutbox, type Outbox } from './outbox.ts';
import type { Commit, Company, Journal, News, Stream } from './store.ts';
import { makeTimers } from './timers.ts';

export interface EngineOptions {
  readonly store: Journal;
  readonly machines: readonly Hosted[];
  /** The policy in force, asked for at every event. */
  readonly policy?: () => unknown;
  readonly observers?: readonly Observer[];
  /** For a store that other engines use at the same time. */
  readonly company?: Company | undefined;
  /** Hears of failures in the background. The engine goes on, and tries again where it should. */
  readonly onError?: Report;
  /** Effect services, such as a simulated clock. */
  readonly services?: Context.Context<never>;
  /** How often to look in the store for effects and timers that another process left behind. The default is 30 s. */
  readonly sweepMs?: number;
}

export interface Engine {
  /** Resolves once the event is on disk, or refused. It rejects only if the store fails or the engine is closed. */
  send<State extends string, Context, Event extends AnyEvent>(
    machine: Machine<State, Context, Event>,
    id: string,
    input: NoInfer<Unstamped<Event>>,
    sender: Sender,
  ): Promise<Sent<Stream<Snapshot<State, Context>>>>;
  /** The stream as stored, or undefined if this table has none by that id. */
  read<State extends string, Context>(
    machine: Machine<State, Context>,
    id: string,
  ): Promise<Stream<Snapshot<State, Context>> | undefined>;
  /**
   * Hears of each commit that this engine makes, in order for each stream. In company it hears everyone's, without
   * their effects. Returns the way to stop.
   */
  subscribe(listener: (change: Change) => void): () => void;
  /** How many effects have yet to be delivered; in company, how many routes. */
  backlog(): number;
  /** Stops delivering, and waits for commits under way. What is left stays in the store, which stays open. */
  close(): Promise<void>;
}

/** Opens the engine, which takes up at once whatever effects and timers the store holds. */
export async function openEngine(options: EngineOptions): Promise<Engine> {
  options.machines.forEach(requireHandlers);
  const run = Effect.runPromiseWith(options.services ?? Context.empty());
  const scope = Scope.makeUnsafe();
  const engine = await run(Scope.provide(start(options), scope));
  let closing: Promise<void> | undefined;
  return {
    ...engine,
    send: (...args) => (closing ? Promise.reject(new Error('The engine is closed.')) : engine.send(...args)),
    close: () => (closing ??= run(Scope.close(scope, Exit.void))),
  };
}

/** How long to wait before ringing again, when the store fails as a deadline falls. */
const RING_AGAIN_MS = 5_000;

const start = Effect.fnUntraced(function* (
  options: EngineOptions,
): Effect.fn.Return<Omit<Engine, 'close'>, Error, Scope.Scope> {
  const { store: journal, company, observers = [], policy = () => undefined, onError: report = logError } = options;
  const hosted = new Map(options.machines.map((table) => [table.machine.name, table]));
  const listeners = new Set<(change: Change) => void>();
  const clock = yield* Clock.Clock;
  const now = (): number => clock.currentTimeMillisUnsafe();
  // Closing interrupts the background, and then lets each caller have its answer.
  const lock = makeLock();
  yield* Effect.addFinalizer(() => Effect.promise(() => lock.idle()));
  const closed = yield* Effect.abortSignal;
  const fork = yield* FiberSet.makeRuntime();

  const recover: Outbox['recover'] = (read, effectsIn) => outbox.recover(read, effectsIn);
  const send = makeSend({ journal, observers, lock, now, policy, committed, recover });
  const deliver = makeDeliver({ journal, hosted, observers, send, closed, report });
  const outbox = company
    ? makeSharedOutbox({ journal, company, deliver, fork, report })
    : makeOutbox(journal, deliver, fork);
  const timers = makeTimers((id) => void ring(id).catch((error) => ringAgain(id, asError(error))));

  // In company even its own commits come as news, so that all are heard in the one order.
  function committed(change: Change, commit: Commit): void {
    if (!company) announce(change, commit.dueAt);
    outbox.add(commit.outbox);
  }

  function hear({ before, stream, entry, dueAt }: News): void {
    const initial = hosted.get(stream.machine)?.machine.initial;
    if (initial) announce({ before: before ?? initial, stream, entry, effects: [] }, dueAt);
  }

  function announce(change: Change, dueAt: number | null): void {
    const { stream, entry } = change;
    for (const listener of listeners) {
      try {
        listener(change);
      } catch (error) {
        report(asError(error), `a listener to ${stream.id}`);
      }
    }
    // A deadline that its own event left due would ring without pause. The next sweep finds it.
    const unmoved = entry.event.actor === 'clock' && dueAt !== null && dueAt <= entry.event.at;
    timers.set(stream.id, unmoved ? null : dueAt);
  }

  /** A timer only says when to look. What is due, if anything, is read from the stream as it now is. */
  async function ring(id: string): Promise<void> {
    const stream = (await journal.load(id))?.stream;
    const table = stream && hosted.get(stream.machine);
    const deadline = table && deadlineOf(table.machine, stream.snapshot);
    if (!deadline) return;
    if (deadline.at > now()) return timers.ringBy(id, deadline.at);
    await send(table, id, { type: deadline.on }, { actor: 'clock', revision: stream.revision }, closed);
  }

  function ringAgain(id: string, error: Error): void {
    if (closed.aborted) return;
    report(error, `the deadline of ${id}`);
    timers.ringBy(id, now() + RING_AGAIN_MS);
  }

  const sweep = call(async () => {
    const due = await journal.timers();
    // The store may show a commit before it has answered for it. Those effects are the commit loop's to hand over.
    await recover(
      () => journal.pending(),
      (effects) => effects.filter(({ stream }) => !lock.inUse(stream)),
    );
    for (const { stream, dueAt } of due) timers.ringBy(stream, dueAt);
  });

  const keepSweeping = persist(sweep, 'sweeping the store', report);
  if (company) yield* call(() => company.follow(hear, () => fork(keepSweeping)));
  yield* sweep;
  fork(timers.run);
  fork(Effect.forever(Effect.delay(keepSweeping, options.sweepMs ?? 30_000)));

  return {
    async send(machine, id, input, sender) {
      const table = hosted.get(machine.name);
      if (table === undefined) throw new Error(`No table "${machine.name}" is hosted.`);
      const sent = await send(table, id, input as Input, sender);
      if (company) await company.catchUp();
      return sent as never;
    },
    async read(machine, id) {
      const stream = (await journal.load(id))?.stream;
      return stream?.machine === machine.name ? (stream as never) : undefined;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    backlog: outbox.size,
  };
});

function requireHandlers({ machine, handlers }: Hosted): void {
  for (const [type, spec] of Object.entries(machine.table.effects ?? {})) {
    if ('target' in spec && !(type in handlers)) throw new Error(`Nothing handles "${type}" for "${machine.name}".`);
  }
}

const logError: Report = (error, doing) => console.error(`Failed ${doing}: ${error.message}`);
