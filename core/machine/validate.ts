// Mistakes that are plain from the table alone. The compiler catches the misspellings too, but not for JavaScript.
import { isTerminal, sourcesOf, type Reaction, type Row, type Table } from './table.ts';

export function mistakesIn(table: Table): string[] {
  const misspelt = [...unknownNames(table)];
  return misspelt.length > 0 ? misspelt : [...unreachableStates(table), ...shadowedRows(table)];
}

export function describeRow({ from, on, if: guards = [], to }: Row): string {
  const condition = guards.length > 0 ? ` if ${guards.join(' and ')}` : '';
  return `${[from].flat().join(', ')} on ${on}${condition}${to === undefined ? '' : ` to ${to}`}`;
}

type Kind = 'states' | 'events' | 'guards' | 'effects' | 'resources';

function* unknownNames(table: Table): Generator<string> {
  function* check(where: string, kind: Kind, names: readonly (string | undefined)[] = []): Generator<string> {
    for (const name of names) {
      if (name === undefined || Object.hasOwn(table[kind] ?? {}, name)) continue;
      yield `${where} names "${name}", which is not among the ${kind}.`;
    }
  }
  function* checkReaction(where: string, reaction: Reaction = {}): Generator<string> {
    yield* check(where, 'guards', reaction.if);
    yield* check(where, 'effects', reaction.do);
  }

  yield* check('The table', 'states', [table.initial, ...(table.mainWay ?? [])]);
  for (const [name, members] of Object.entries(table.sets ?? {})) {
    if (Object.hasOwn(table.states, name)) yield `"${name}" is both a state and a set.`;
    yield* check(`The set "${name}"`, 'states', members);
  }
  for (const [name, resource] of Object.entries(table.resources ?? {})) {
    yield* check(`The resource "${name}"`, 'effects', [resource.do]);
  }
  for (const [name, state] of Object.entries(table.states)) {
    const where = `The state "${name}"`;
    yield* checkReaction(where, state.entry);
    if (isTerminal(state)) continue;
    yield* check(where, 'resources', state.holds);
    yield* check(where, 'events', [state.deadline?.on]);
  }
  for (const row of table.rows) {
    const where = `The row "${describeRow(row)}"`;
    yield* check(where, 'states', [...sourcesOf(table, row), row.to]);
    yield* check(where, 'events', [row.on]);
    yield* check(where, 'resources', [...(row.frees ?? []), ...(row.keeps ?? [])]);
    yield* checkReaction(where, row);
  }
}

function unreachableStates(table: Table): string[] {
  const reached = new Set([table.initial]);
  for (const state of reached) {
    for (const row of table.rows) if (row.to && sourcesOf(table, row).includes(state)) reached.add(row.to);
  }
  return Object.keys(table.states)
    .filter((state) => !reached.has(state))
    .map((state) => `No row leads to the state "${state}".`);
}

/** A row is shadowed when, in each of its states, an earlier row for its event asks no more than it does. */
function shadowedRows(table: Table): string[] {
  const covers = (earlier: Row, row: Row, state: string): boolean =>
    earlier.on === row.on &&
    (earlier.if ?? []).every((guard) => row.if?.includes(guard)) &&
    sourcesOf(table, earlier).includes(state);
  return table.rows
    .filter((row, index) =>
      sourcesOf(table, row).every((state) => table.rows.slice(0, index).some((earlier) => covers(earlier, row, state))),
    )
    .map((row) => `The row "${describeRow(row)}" can never match: an earlier row always wins.`);
}
