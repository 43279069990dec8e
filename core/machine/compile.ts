// Resolves every name in a table once, so that a step is two look-ups and a few calls.
import {
  isTerminal,
  sourcesOf,
  type AnyEvent,
  type EffectSpec,
  type Guard,
  type Reaction,
  type Resource,
  type Row,
  type Table,
  type Update,
} from './table.ts';
import { refuse, type Command, type Effect, type Letter, type Refusal, type Snapshot } from './values.ts';

/** Faster to read than a `Map`. It has no prototype, so no name finds anything that was not put there. */
type Index<T> = Readonly<Record<string, T | undefined>>;

const indexOf = <T>(entries: [string, T][]): Index<T> =>
  Object.assign(Object.create(null) as Index<T>, Object.fromEntries(entries));

/** A row's guards are chained, as are a cell's rows: most have one or none, and a link is quicker to follow than an array. */
export interface Check {
  readonly test: Guard['test'];
  readonly readsInput: boolean;
  readonly refusal: Refusal;
  /** How many of the row's guards come before it. */
  readonly depth: number;
  readonly next: Check | null;
}

/** Gives the effects so far, followed by its own. */
type Emit = (effects: readonly Effect[], context: unknown, event: AnyEvent, before: unknown) => readonly Effect[];

export interface Response {
  readonly check: Check | null;
  readonly update: Update | null;
  readonly emit: Emit | null;
}

/** A row, as it applies in one state. */
export interface Move extends Response {
  readonly row: Row;
  readonly to: string;
  readonly releases: readonly { readonly resource: Resource; readonly emit: Emit }[];
  readonly entry: Response | null;
  readonly tell: Table['tell'];
  /** It has any of those three. */
  readonly settles: boolean;
  readonly otherwise: Move | null;
}

/** What one event may do in one state. */
export interface Cell {
  readonly type: string;
  readonly by: readonly string[];
  readonly move: Move | null;
  readonly wrongActor: Refusal;
  readonly notNow: Refusal;
}

export interface Place {
  readonly cells: Index<Cell>;
  /** The cells that have rows, and those of them that a person might be offered. */
  readonly live: readonly Cell[];
  readonly actions: readonly Cell[];
}

export interface Machine<
  State extends string = string,
  Context = unknown,
  Event extends AnyEvent = AnyEvent,
  Commands extends Command = Command,
> {
  readonly name: string;
  readonly table: Table;
  readonly initial: Snapshot<State, Context>;
  readonly places: Index<Place>;
  /** Never set: it carries types for the compiler. */
  readonly types?: { readonly event: Event; readonly command: Commands };
}

/** Builds a machine without validating the table, which is how a deliberately broken one is made. */
export function compile(table: Table): Machine {
  return {
    name: table.name,
    table,
    initial: { state: table.initial, context: table.context },
    places: indexOf(Object.keys(table.states).map((state) => [state, placeOf(table, state)])),
  };
}

function placeOf(table: Table, state: string): Place {
  const rows = table.rows.filter((row) => sourcesOf(table, row).includes(state));
  const where = table.states[state]?.label ?? state;
  const cells = Object.entries(table.events).map(([type, { by, label = type }]): Cell => ({
    type,
    by,
    move: rows
      .filter((row) => row.on === type)
      .reduceRight<Move | null>((otherwise, row) => moveOf(table, state, row, otherwise), null),
    wrongActor: refuse('wrong-actor', `"${label}" may be sent only by: ${by.join(', ')}.`),
    notNow: refuse('not-now', `"${label}" is not possible in the state "${where}".`),
  }));
  return placeWith(table, cells);
}

export function placeWith({ events }: Table, cells: readonly Cell[]): Place {
  const live = cells.filter(({ move }) => move !== null);
  const actions = live.filter(({ type }) => events[type]?.label !== undefined);
  return { cells: indexOf(cells.map((cell) => [cell.type, cell])), live, actions };
}

function moveOf(table: Table, from: string, row: Row, otherwise: Move | null): Move {
  const entry = row.to === undefined ? undefined : table.states[row.to]?.entry;
  const released = releasedBy(table, row);
  const { check, update, emit } = responseOf(table, row);
  return {
    check,
    update,
    emit,
    row,
    to: row.to ?? from,
    releases: released.map((name) => {
      const resource = table.resources![name]!;
      return { resource, emit: emitterOf(resource.do, table.effects![resource.do]!) };
    }),
    entry: entry ? responseOf(table, entry) : null,
    tell: table.tell,
    settles: released.length > 0 || entry !== undefined || table.tell !== undefined,
    otherwise,
  };
}

/** The resources that a row gives back, if they are held. */
export function releasedBy(table: Table, { to, frees = [], keeps = [] }: Row): string[] {
  const target = to === undefined ? undefined : table.states[to];
  const dropped = (name: string): boolean =>
    target !== undefined && (isTerminal(target) || !target.holds?.includes(name)) && !keeps.includes(name);
  return Object.keys(table.resources ?? {}).filter((name) => frees.includes(name) || dropped(name));
}

function responseOf(table: Table, reaction: Reaction): Response {
  const updates = [reaction.update ?? []].flat();
  const emits = (reaction.do ?? []).map((name) => emitterOf(name, table.effects![name]!));
  return {
    check: (reaction.if ?? []).reduceRight<Check | null>((next, name, depth) => {
      const { test, readsInput = false, refusal } = table.guards![name]!;
      return { test, readsInput, refusal: refuse(name, refusal), depth, next };
    }, null),
    update:
      updates.length === 0
        ? null
        : updates.reduce((first, then) => (context, event) => then(first(context, event), event)),
    emit:
      emits.length === 0
        ? null
        : emits.reduce(
            (first, then) => (effects, context, event, before) =>
              then(first(effects, context, event, before), context, event, before),
          ),
  };
}

function emitterOf(type: string, spec: EffectSpec): Emit {
  if ('target' in spec) {
    const { target, data } = spec;
    return (effects, context, event) => {
      const command = { type, target, data: data(context, event) };
      return effects.length === 0 ? [command] : [...effects, command];
    };
  }
  return (effects, context, event, before) => withLetters(effects, type, spec.letters(context, event, before));
}

export const withLetters = (effects: readonly Effect[], type: string, letters: readonly Letter[]): readonly Effect[] =>
  letters.length === 0 ? effects : effects.concat(letters.map((letter) => ({ type, letter })));
