// What the engine is given: tables, and for each an adapter for every command that it can order.
import type { AnyEvent, Command, Effect, Input, Machine, Snapshot, Unstamped } from '../machine/index.ts';
import type { Entry, Listing, Stream } from './store.ts';

export interface Delivery {
  /** The same each time that this effect is delivered, across restarts too. */
  readonly key: string;
  readonly stream: string;
  /** Fires when the engine closes or the handler's time is up. */
  readonly signal: AbortSignal;
}

/** Carries out one kind of command. It may be given the same one again, and must make that harmless. */
export interface Handler<Data = unknown, Reply = Input> {
  /** What it returns is sent back to the stream, as the actor `system`. */
  run(data: Data, delivery: Delivery): Promise<Reply | null | void> | Reply | null | void;
  /** How often to try again after a throw, with growing pauses. The default is 4. */
  readonly retries?: number;
  /** How long one try may take. The default is no limit. */
  readonly timeoutMs?: number;
  /** The event that tells the stream when every try has failed. */
  giveUp?(data: Data, error: Error): Reply;
}

export type Handlers<Commands extends Command, Reply> = {
  readonly [C in Commands as C['type']]: Handler<C['data'], Reply>;
};

export interface Hosted {
  readonly machine: Machine;
  readonly handlers: Readonly<Record<string, Handler>>;
  listing?(snapshot: Snapshot): Listing;
}

/** Pairs a table with its adapters. One that is missing, or that answers with an unknown event, fails to compile. */
export function host<State extends string, Context, Event extends AnyEvent, Commands extends Command>(
  machine: Machine<State, Context, Event, Commands>,
  handlers: NoInfer<Handlers<Commands, Unstamped<Event>>>,
  listing?: (snapshot: Snapshot<State, Context>) => Listing,
): Hosted {
  return { machine, handlers: handlers as Hosted['handlers'], listing };
}

/** One accepted event, and what came of it. */
export interface Change {
  readonly before: Snapshot;
  readonly stream: Stream;
  readonly entry: Entry;
  readonly effects: readonly Effect[];
}

/** Follows every table from outside, as a mirror or a notifier does. What it orders is as durable as the commit. */
export interface Observer {
  /** Must be pure, and quick: it runs inside every commit. */
  commands(change: Change): readonly Command[];
  readonly handlers: Readonly<Record<string, Handler>>;
}
