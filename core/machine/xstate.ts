// A table as an XState 5 machine: for its visual tools, and as a second engine to check `step` against.
//
// XState picks the transition and orders the actions here. Nothing is borrowed from `step`, or they could not disagree.
import { assign, createMachine, enqueueActions, type AnyStateMachine } from 'xstate';
import { releasedBy, type Machine } from './compile.ts';
import { isTerminal, sourcesOf, type AnyEvent, type Reaction, type Row, type StateSpec, type Table } from './table.ts';
import type { Effect } from './values.ts';

/** `value` is the table's context. `effects` are those of the last transition, which XState does not carry out. */
export interface XStateContext {
  readonly value: unknown;
  readonly before: unknown;
  readonly effects: readonly Effect[];
}

interface Named {
  readonly type: string;
  readonly params?: object;
}

interface TransitionDefinition {
  readonly target?: readonly [string];
  readonly guard: Named;
  readonly actions: readonly Named[];
  readonly description?: string;
}

interface StateDefinition {
  readonly description: string;
  readonly type?: 'final';
  readonly on: Readonly<Record<string, readonly TransitionDefinition[]>>;
}

export interface XStateExport {
  /** Send it events as `step` takes them, stamp included. */
  readonly machine: AnyStateMachine;
  /** Plain JSON, with guards and actions by name. It has none of the shorthand that Stately's schema refuses. */
  readonly definition: {
    readonly id: string;
    readonly initial: string;
    readonly context: XStateContext;
    readonly states: Readonly<Record<string, StateDefinition>>;
  };
}

interface Args {
  readonly context: XStateContext;
  readonly event: AnyEvent;
}

export function toXState(source: Table | Machine): XStateExport {
  const table = 'table' in source ? source.table : source;
  const states = Object.entries(table.states).map(([name, state]): [string, StateDefinition] => {
    const rows = table.rows.filter((row) => sourcesOf(table, row).includes(name));
    const types = [...new Set(rows.map((row) => row.on))];
    const on = types.map((type) => [
      type,
      rows.filter((row) => row.on === type).map((row) => transitionOf(table, name, row)),
    ]);
    return [
      name,
      {
        description: describe(state),
        // A final state stops an XState actor, but a terminal state may still take events.
        ...(isTerminal(state) && rows.length === 0 && { type: 'final' }),
        on: Object.fromEntries(on) as StateDefinition['on'],
      },
    ];
  });
  const definition = {
    id: table.name,
    initial: table.initial,
    context: { value: table.context, before: table.context, effects: [] },
    states: Object.fromEntries(states),
  };
  const implementations = { guards: guardsOf(table), actions: actionsOf(table) };
  return { machine: createMachine(definition as never, implementations as never), definition };
}

/** What XState has no place for. A deadline is read from the context, so it is no `after`. */
function describe(state: StateSpec): string {
  const facts = isTerminal(state)
    ? [`Outcome: ${state.outcome}`]
    : [
        `Waits on: ${state.waitsOn}`,
        state.holds?.length && `Holds: ${state.holds.join(', ')}`,
        state.deadline && `At its deadline: ${state.deadline.on}`,
      ];
  return [state.label, ...facts].filter(Boolean).join('. ');
}

const guardName = ({ events }: Table, row: Row): string =>
  [`by ${events[row.on]!.by.join(' or ')}`, ...(row.if ?? [])].join(' and ');

const updateName = ({ rows }: Table, row: Row): string => `row ${rows.indexOf(row) + 1}`;

function transitionOf(table: Table, from: string, row: Row): TransitionDefinition {
  const { label } = table.events[row.on]!;
  const actions = [
    updateName(table, row),
    ...(row.do ?? []).map((name) => `do ${name}`),
    ...releasedBy(table, row).map((name) => `free ${name}`),
    // Not an entry action: XState would run that for the initial state too, where there is no event.
    ...(row.to !== undefined && table.states[row.to]!.entry ? [`enter ${row.to}`] : []),
  ].map((type) => ({ type }));
  return {
    // To XState a dot leads into a nested state.
    ...(row.to !== undefined && { target: [row.to.replace(/[.\\]/g, '\\$&')] }),
    guard: { type: guardName(table, row) },
    actions: table.tell ? [...actions, { type: 'tell', params: { from, to: row.to ?? from } }] : actions,
    ...(label !== undefined && { description: label }),
  };
}

const passes = (table: Table, reaction: Reaction, { context, event }: Args): boolean =>
  (reaction.if ?? []).every((name) => table.guards![name]!.test(context.value, event));

const updated = (reaction: Reaction, { context, event }: Args): unknown =>
  [reaction.update ?? []].flat().reduce((value, update) => update(value, event), context.value);

function guardsOf(table: Table): object {
  return Object.fromEntries(
    table.rows.map((row) => [
      guardName(table, row),
      (args: Args) => table.events[row.on]!.by.includes(args.event.actor) && passes(table, row, args),
    ]),
  );
}

function actionsOf(table: Table): object {
  const set = (change: (args: Args, params: never) => Partial<XStateContext>): never =>
    assign(change as never) as never;
  const inTurn = (list: (args: Args) => readonly string[] | readonly never[]): unknown =>
    enqueueActions((args) => list(args as never).forEach((action) => args.enqueue(action as never)));

  const rows = table.rows.map((row) => [
    updateName(table, row),
    set((args) => ({ value: updated(row, args), before: args.context.value, effects: [] })),
  ]);
  const effects = Object.entries(table.effects ?? {}).map(([type, spec]) => [
    `do ${type}`,
    set(({ context: { value, before, effects: earlier }, event }) => ({
      effects: earlier.concat(
        'target' in spec
          ? { type, target: spec.target, data: spec.data(value, event) }
          : spec.letters(value, event, before).map((letter) => ({ type, letter })),
      ),
    })),
  ]);
  const resources = Object.entries(table.resources ?? {}).map(([name, resource]) => {
    const free = set(({ context }) => ({ value: resource.free(context.value) }));
    return [`free ${name}`, inTurn(({ context }) => (resource.held(context.value) ? [`do ${resource.do}`, free] : []))];
  });
  const entries = Object.entries(table.states).map(([name, { entry = {} }]) => {
    const all = [set((args) => ({ value: updated(entry, args) })), ...(entry.do ?? []).map((type) => `do ${type}`)];
    return [`enter ${name}`, inTurn((args) => (passes(table, entry, args) ? all : []))];
  });
  const tell = set(({ context: { value, before, effects: earlier } }, { from, to }: { from: string; to: string }) => {
    const letters = table.tell!({ state: from, context: before }, { state: to, context: value });
    return { effects: earlier.concat(letters.map((letter) => ({ type: 'tell', letter }))) };
  });
  return { ...Object.fromEntries([...rows, ...effects, ...resources, ...entries]), tell } as object;
}
