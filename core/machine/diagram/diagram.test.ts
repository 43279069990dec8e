import { expect, test } from 'vitest';
import { work } from '../../work/index.ts';
import { defineMachine, sourcesOf } from '../index.ts';
import { refund } from '../testing/tables.ts';
import { toMermaid, toPathSvg, toReference, toSvg } from './index.ts';

const classesIn = (svg) => [...svg.matchAll(/class="([^"]*)"/g)].map(([, names]) => names.split(' '));

test('a page can find every state, and an arrow for every step between two', async () => {
  const { table } = work;
  const classes = classesIn(await toSvg(table));
  const drawn = (...names) => classes.some((given) => names.every((name) => given.includes(name)));
  expect(Object.keys(table.states).filter((state) => !drawn('state', `state-${state}`))).toEqual([]);
  const steps = table.rows.flatMap((row) => sourcesOf(table, row).map((from) => [from, row.to ?? from]));
  expect(steps.filter(([from, to]) => from !== to && !drawn('edge', `from-${from}`, `to-${to}`))).toEqual([]);
  expect(drawn('edge', 'main', 'from-reviewing', 'to-approved')).toBe(true);
  expect(drawn('note', 'from-running', 'from-deploying', 'to-needs-attention')).toBe(true);
});

test('a path is drawn among all the states, with an arrow of its own for each step', async () => {
  const way = ['unfiled', 'queued', 'dispatching', 'running', 'needs-attention', 'queued', 'cancelled'];
  const steps = way.slice(1).map((to, index) => ({ from: way[index], to }));
  const classes = classesIn(await toPathSvg(work.table, steps)).map((names) => names.join(' '));
  const hidden = Object.keys(work.table.states).filter((state) => !classes.includes(`node state state-${state}`));
  expect(hidden).toEqual(['unfiled']);
  expect(classes).toEqual(expect.arrayContaining(steps.slice(1).map(({ from, to }) => `edge from-${from} to-${to}`)));
  expect(classes).toContain('edge from-integrating to-checking');
  expect(classes).not.toContain('edge from-checking to-needs-attention');
});

test('names stay text', async () => {
  const odd = '<script>"a" & b\\';
  const { table } = defineMachine({
    name: 'odd',
    initial: odd,
    context: null,
    events: { '<go>': { by: ['owner'] } },
    states: { [odd]: { waitsOn: 'person' }, node: { outcome: 'done' } },
    rows: [{ from: odd, on: '<go>', to: 'node' }],
  });
  const svg = await toSvg(table);
  expect(svg).toContain('&lt;go&gt;');
  expect(svg + toMermaid(table)).not.toMatch(/<script|<go/);
});

test('the text formats', () => {
  expect(toMermaid(refund.table)).toContain('s0 ==>|"ask"| s1');
  expect(toReference(refund.table)).toContain('| `ask` | Ask | customer | `cents` | `draft` |');
});
