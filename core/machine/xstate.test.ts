import { expect, test } from 'vitest';
import { createActor, createMachine } from 'xstate';
import { toDirectedGraph } from 'xstate/graph';
import * as z from 'zod';
import * as pawl from '../../properties/rules/index.ts';
import { machinesIn } from './check/index.ts';
import { defineMachine, sourcesOf } from './index.ts';
import { toXState } from './xstate.ts';

const tables = machinesIn(pawl).map(({ table }) => table);
const asFile = (table) => JSON.parse(JSON.stringify(toXState(table).definition));

test.each(tables)('the definition of $name is drawn with an arrow for every row', (table) => {
  const { children } = toDirectedGraph(createMachine(asFile(table)));
  expect(children.map(({ stateNode }) => stateNode.key)).toEqual(Object.keys(table.states));
  const drawn = children.flatMap(({ edges }) =>
    edges.map((edge) => [edge.source.key, edge.label.text, edge.target.key]),
  );
  const rows = table.rows.flatMap((row) => sourcesOf(table, row).map((from) => [from, row.on, row.to ?? from]));
  expect(drawn.map(String).toSorted()).toEqual(rows.map(String).toSorted());
});

test("no definition uses the shorthand that Stately's schema refuses", () => {
  const named = z.strictObject({ type: z.string(), params: z.json().optional() });
  const transition = z.object({ target: z.array(z.string()).optional(), guard: named, actions: z.array(named) });
  const states = z.record(z.string(), z.object({ on: z.record(z.string(), z.array(transition)) }));
  expect(tables.filter((table) => !states.safeParse(asFile(table).states).success)).toEqual([]);
});

test('labels, holdings and deadlines are kept as descriptions', () => {
  const { running, approved } = asFile(tables.find(({ name }) => name === 'work')).states;
  expect(running.description).toBe('Running. Waits on: agent. Holds: process, slot, lane. At its deadline: overdue');
  expect(approved.on.revise[0].description).toBe('Ask for changes');
});

test('a dot in a name is not a path', () => {
  const { machine } = toXState(
    defineMachine({
      name: 'my.shop',
      initial: 'v1.0',
      context: null,
      events: { upgrade: { by: ['owner'] } },
      states: { 'v1.0': { waitsOn: 'person' }, 'v2.0': { outcome: 'done' } },
      rows: [{ from: 'v1.0', on: 'upgrade', to: 'v2.0' }],
    }),
  );
  const actor = createActor(machine).start();
  actor.send({ type: 'upgrade', actor: 'owner', at: 0 });
  expect(actor.getSnapshot().value).toBe('v2.0');
});
