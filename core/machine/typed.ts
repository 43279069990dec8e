// The table format as the compiler sees it: every name is checked, and every function gets the event it will receive.
import type { output, ZodType } from 'zod';
import type {
  Deadline,
  EffectSpec,
  EventSpec,
  Guard,
  OpenState,
  Reaction,
  Resource,
  Route,
  TerminalState,
} from './table.ts';
import type { Command, Envelope, Letter, Snapshot } from './values.ts';

export type EventSpecs = Readonly<Record<string, EventSpec>>;
type Name<T> = keyof T & string;
type Fields<Spec> = Spec extends { schema: infer Schema extends ZodType } ? output<Schema> : unknown;

export type Stamp<Policy> = undefined extends Policy ? Envelope : Envelope & { readonly policy: Policy };

/** The events of a table, or those of the given types, before they are stamped. */
export type InputOf<Events, Type extends keyof Events = keyof Events> = {
  [T in Type]: { readonly type: T } & Fields<Events[T]>;
}[Type];

/** The same, as `step` receives them. */
export type EventOf<Events, Policy = undefined, Type extends keyof Events = keyof Events> = {
  [T in Type]: { readonly type: T } & Fields<Events[T]> & Stamp<Policy>;
}[Type];

export type CommandOf<Effects> = {
  [N in Name<Effects>]: Effects[N] extends { data(...args: never): infer Data } ? Command<N, Data> : never;
}[Name<Effects>];

type Handling<Context, Event> =
  | { test: (context: Context, event: Event) => boolean }
  | { data: (context: Context, event: Event) => unknown }
  | { letters: (context: Context, event: Event, before: Context) => readonly Letter[] };

/** The guards or effects that can be given this context and this event. */
type Accepting<Specs, Context, Event> = {
  // The names are a bare `string` until the compiler has read the functions that have no annotations.
  [N in Name<Specs>]: string extends N ? N : Specs[N] extends Handling<Context, Event> ? N : never;
}[Name<Specs>];

export type ReactionTo<Context, Event, Guards, Effects> = Reaction<
  Context,
  Event,
  Accepting<Guards, Context, Event>,
  Accepting<Effects, Context, Event>
>;

export type TypedState<Context, Events, Policy, Guards, Effects, ResourceName> =
  | OpenState<
      ReactionTo<Context, EventOf<Events, Policy>, Guards, Effects>,
      Deadline<Context, Name<Events>>,
      ResourceName
    >
  | TerminalState<ReactionTo<Context, EventOf<Events, Policy>, Guards, Effects>>;

export type TypedRow<State, SetName, Context, Events, Policy, Guards, Effects, ResourceName> = {
  [T in Name<Events>]: Route<State | SetName, T, State, ResourceName> &
    ReactionTo<Context, EventOf<Events, Policy, T>, Guards, Effects>;
}[Name<Events>];

// A function that is written without annotations gets any event of the table. One that declares what it reads, as a
// guard shared by several tables does, is checked where a row names it.
type Annotated =
  | { test: CallableFunction; refusal: string }
  | { letters: CallableFunction }
  | { target: string; data: CallableFunction };
export type GuardSpecs<Context, Event> = Readonly<Record<string, Guard<Context, Event> | Annotated>>;
export type EffectSpecs<Context, Event> = Readonly<Record<string, EffectSpec<Context, Event> | Annotated>>;

export interface TypedTable<
  State extends string,
  SetName extends string,
  Context,
  Events,
  Policy,
  Guards,
  Effects,
  ResourceName extends string,
> {
  readonly name: string;
  readonly initial: NoInfer<State>;
  readonly context: Context;
  readonly policy?: Policy;
  readonly events: Events;
  readonly guards?: Guards;
  readonly effects?: Effects;
  readonly resources?: Readonly<Record<ResourceName, NoInfer<Resource<Context, Name<Effects>>>>>;
  readonly states: Readonly<Record<State, NoInfer<TypedState<Context, Events, Policy, Guards, Effects, ResourceName>>>>;
  readonly sets?: Readonly<Record<SetName, readonly NoInfer<State>[]>>;
  readonly mainWay?: readonly NoInfer<State>[];
  readonly rows: readonly NoInfer<TypedRow<State, SetName, Context, Events, Policy, Guards, Effects, ResourceName>>[];
  tell?(before: NoInfer<Snapshot<State, Context>>, after: NoInfer<Snapshot<State, Context>>): readonly Letter[];
}
