import { compile, type Machine } from './compile.ts';
import type { AnyEvent, Table } from './table.ts';
import type { CommandOf, EffectSpecs, EventOf, EventSpecs, GuardSpecs, TypedTable } from './typed.ts';
import { mistakesIn } from './validate.ts';

/** Checks a table and prepares it for `step`. A mistake in the table is a bug in the program, so it throws. */
export function defineMachine<
  State extends string,
  Context,
  Events extends EventSpecs,
  Guards extends GuardSpecs<Context, EventOf<Events, Policy>>,
  Effects extends EffectSpecs<Context, EventOf<Events, Policy>>,
  Policy = undefined,
  SetName extends string = never,
  ResourceName extends string = never,
>(
  typed: TypedTable<State, SetName, Context, Events, Policy, Guards, Effects, ResourceName>,
): Machine<State, Context, Extract<EventOf<Events, Policy>, AnyEvent>, CommandOf<Effects>> {
  const table = typed as unknown as Table;
  const mistakes = mistakesIn(table);
  if (mistakes.length > 0) throw new Error(`The table "${table.name}" is not sound:\n${mistakes.join('\n')}`);
  return compile(table) as never;
}
