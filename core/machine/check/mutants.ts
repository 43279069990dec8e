// Every table that differs from a given one by one small slip.
import { compile, placeWith, type Cell, type Machine } from '../compile.ts';
import type { Transition } from '../step.ts';
import { sourcesOf, type Reaction, type Row, type Table } from '../table.ts';
import { describeRow } from '../validate.ts';

export interface Mutant {
  /** Says which table, which row or entry, and what was done to it. */
  readonly name: string;
  readonly machine: Machine;
  /** The rows of the original whose states and event it may treat differently. */
  readonly near: readonly Row[];
  /** Whether one of its own transitions went through the changed place. */
  uses(transition: Transition): boolean;
}

export function mutantsOf(machine: Machine): Mutant[] {
  const { rows, states } = machine.table;
  return [
    ...rows.flatMap((row) => ofRow(machine, row)),
    ...Object.keys(states).flatMap((state) => ofEntry(machine, state)),
  ];
}

function ofRow(machine: Machine, row: Row): Mutant[] {
  const { table } = machine;
  const to = otherState(table, row);
  const slips = [...omissions(row), ...(to === undefined ? [] : [[`to ${to} instead`, { ...row, to }] as const])];
  return slips.map(([slip, changed]) => ({
    name: `${table.name}: ${describeRow(row)}: ${slip}`,
    machine: grafted(machine, { ...table, rows: table.rows.map((other) => (other === row ? changed : other)) }, [row]),
    near: [row],
    uses: (transition) => transition.row === changed,
  }));
}

function ofEntry(machine: Machine, name: string): Mutant[] {
  const { table } = machine;
  const state = table.states[name]!;
  const near = table.rows.filter(({ to }) => to === name);
  return omissions(state.entry ?? {}).map(([slip, entry]) => ({
    name: `${table.name}: entering ${name}: ${slip}`,
    machine: grafted(machine, { ...table, states: { ...table.states, [name]: { ...state, entry } } }, near),
    near,
    uses: ({ row }) => row.to === name,
  }));
}

/** Compiles only the events of these rows again. Hundreds of whole machines would take a gigabyte. */
function grafted(original: Machine, table: Table, near: readonly Row[]): Machine {
  const events = Object.fromEntries(near.map(({ on }) => [on, table.events[on]!]));
  const graft = compile({ ...table, events, rows: table.rows.filter(({ on }) => on in events) });
  const regrown = [...new Set(near.flatMap((row) => sourcesOf(table, row)))].map((state) => {
    const cells = { ...original.places[state]!.cells, ...graft.places[state]!.cells };
    return [state, placeWith(table, Object.values(cells) as Cell[])] as const;
  });
  return { ...original, table, places: { ...original.places, ...Object.fromEntries(regrown) } };
}

function omissions<T extends Reaction>(reaction: T): (readonly [string, T])[] {
  const drop = (field: 'if' | 'do', kind: string): (readonly [string, T])[] =>
    (reaction[field] ?? []).map((name) => [
      `without the ${kind} ${name}`,
      { ...reaction, [field]: reaction[field]!.filter((other) => other !== name) },
    ]);
  return [...drop('if', 'guard'), ...drop('do', 'effect')];
}

/** The next state in the table's order after the one that the row leads to, which is the likeliest slip. */
function otherState(table: Table, row: Row): string | undefined {
  const states = Object.keys(table.states);
  const target = row.to ?? sourcesOf(table, row)[0]!;
  const next = states[(states.indexOf(target) + 1) % states.length];
  return next === target ? undefined : next;
}
