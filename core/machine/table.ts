// The table format, with every name a plain string. `typed.ts` ties the names together for the compiler.
//
// Functions are written as methods on purpose: that lets a guard or an update declare the narrower event it reads.
import type { ZodType } from 'zod';
import type { Envelope, Input, Letter, Snapshot } from './values.ts';

export type AnyEvent = Input & Envelope;

export interface EventSpec {
  /** The event's own fields. It is parsed at the edge, never in `step`. */
  readonly schema?: ZodType<object>;
  /** The actors who may send it. */
  readonly by: readonly string[];
  /** A label makes the event an action: one that is offered to a person. */
  readonly label?: string;
}

export interface Guard<Context = unknown, Event = AnyEvent> {
  test(context: Context, event: Event): boolean;
  /** The sentence that a person reads when the test fails. */
  readonly refusal: string;
  /** The test reads the event's own fields, so `actions`, which has none, skips it. */
  readonly readsInput?: true;
}

export type Update<Context = unknown, Event = AnyEvent> = {
  update(context: Context, event: Event): Context;
}['update'];

export interface CommandSpec<Context = unknown, Event = AnyEvent> {
  readonly target: string;
  data(context: Context, event: Event): unknown;
}

export interface MessageSpec<Context = unknown, Event = AnyEvent> {
  /** `before` is the context as the event found it, for a table that announces only what changed. */
  letters(context: Context, event: Event, before: Context): readonly Letter[];
}

export type EffectSpec<Context = unknown, Event = AnyEvent> = CommandSpec<Context, Event> | MessageSpec<Context, Event>;

/** Something scarce. Entering a state that does not hold it gives it back, so no row can leak one. */
export interface Resource<Context = unknown, EffectName = string> {
  held(context: Context): boolean;
  /** The effect that gives it back. It sees the context before `free`. */
  readonly do: EffectName;
  free(context: Context): Context;
}

/** What a row does, or a state on entry: where all the guards pass, update the context and then order the effects. */
export interface Reaction<Context = unknown, Event = AnyEvent, GuardName = string, EffectName = string> {
  readonly if?: readonly GuardName[];
  readonly update?: Update<Context, Event> | readonly Update<Context, Event>[];
  readonly do?: readonly EffectName[];
}

export interface Deadline<Context = unknown, EventName = string> {
  /** When it falls, or null for never. */
  at(context: Context): number | null;
  /** The event that the actor `clock` then sends. */
  readonly on: EventName;
}

export interface OpenState<Entry = Reaction, Due = Deadline, ResourceName = string> {
  readonly label?: string;
  readonly waitsOn: 'person' | 'agent' | 'system';
  readonly holds?: readonly ResourceName[];
  readonly entry?: Entry;
  readonly deadline?: Due;
}

export interface TerminalState<Entry = Reaction> {
  readonly label?: string;
  readonly outcome: string;
  readonly entry?: Entry;
}

export type StateSpec = OpenState | TerminalState;

export const isTerminal = (state: StateSpec): state is TerminalState => 'outcome' in state;

export interface Route<From = string, EventName = string, State = string, ResourceName = string> {
  /** States, or named sets of them. */
  readonly from: From | readonly From[];
  readonly on: EventName;
  /** Left out, the state stays as it is, and is not entered again. */
  readonly to?: State;
  /** Given back although the state holds it. */
  readonly frees?: readonly ResourceName[];
  /** Kept although the state does not hold it, until the next state is entered. */
  readonly keeps?: readonly ResourceName[];
}

export interface Row extends Route, Reaction {}

export interface Table {
  readonly name: string;
  readonly initial: string;
  readonly context: unknown;
  /** The policy that events carry where the edge supplies none. */
  readonly policy?: unknown;
  readonly states: Readonly<Record<string, StateSpec>>;
  readonly sets?: Readonly<Record<string, readonly string[]>>;
  /** The states of the ordinary way through, in order. Diagrams make it stand out. */
  readonly mainWay?: readonly string[];
  readonly events: Readonly<Record<string, EventSpec>>;
  readonly guards?: Readonly<Record<string, Guard>>;
  readonly effects?: Readonly<Record<string, EffectSpec>>;
  readonly resources?: Readonly<Record<string, Resource>>;
  /** The first row that matches wins. No row, no change. */
  readonly rows: readonly Row[];
  /** Runs after every row, for what other streams must hear of whichever row caused it. */
  tell?(before: Snapshot, after: Snapshot): readonly Letter[];
}

/** The states that a row leaves from, with its sets spelt out. */
export function sourcesOf(table: Table, row: Row): string[] {
  return [...new Set([row.from].flat().flatMap((name) => table.sets?.[name] ?? name))];
}
