import { expect, test } from 'vitest';
import { work } from '../../work/index.ts';
import { defineMachine, sourcesOf } from '../index.ts';
import { refund } from '../testing/tables.ts';
import { toMermaid, toReference, toSvg } from './index.ts';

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
