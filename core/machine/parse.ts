import type { Machine } from './compile.ts';
import type { AnyEvent } from './table.ts';

/** An event of this machine, without what the engine stamps on it. */
export type Unstamped<Event> = Event extends unknown ? Omit<Event, 'actor' | 'at' | 'policy'> : never;

export type Parsed<Event> =
  | { readonly ok: true; readonly input: Unstamped<Event> }
  | { readonly ok: false; readonly issues: readonly { readonly field: string; readonly message: string }[] };

/** Turns a name and fields from outside into an event's input, by the event's own schema. */
export function parseEvent<Event extends AnyEvent>(
  { table }: Machine<string, unknown, Event>,
  type: string,
  fields: unknown,
): Parsed<Event> {
  if (!Object.hasOwn(table.events, type)) {
    return { ok: false, issues: [{ field: 'type', message: `The table "${table.name}" has no event "${type}".` }] };
  }
  const parsed = table.events[type]?.schema?.safeParse(fields);
  if (parsed?.error) {
    return { ok: false, issues: parsed.error.issues.map(({ path, message }) => ({ field: path.join('.'), message })) };
  }
  return { ok: true, input: { ...parsed?.data, type } as unknown as Unstamped<Event> };
}
