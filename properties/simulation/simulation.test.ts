import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { rolldown } from 'rolldown';
import { afterAll, describe, expect, test } from 'vitest';
import { host } from '../../core/engine/index.ts';
import { defineMachine } from '../../core/machine/index.ts';
import { largeNeedsApproval, refund } from '../../core/machine/testing/tables.ts';
import { work } from '../../core/work/index.ts';
import { simulate } from './index.ts';

const SCHEDULES = 2000;
const folder = mkdtempSync(join(tmpdir(), 'pawl-simulation-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Pawl's scenario as a bundle, which runs faster than the test runner's modules and can have a fault planted in it. */
async function build([file, from, to] = []) {
  let planted = file === undefined;
  const transform = (code, id) => {
    if (!id.endsWith(`/${file}`) || !code.includes(from)) return null;
    planted = true;
    return code.replace(from, to);
  };
  const input = ['index.ts', 'scenario/index.ts'].map((entry) => join(import.meta.dirname, entry));
  const bundle = await rolldown({
    input: { simulator: input[0], scenario: input[1] },
    platform: 'node',
    plugins: [{ name: 'plant', transform }],
  });
  const dir = mkdtempSync(join(folder, 'build-'));
  await bundle.write({ dir, entryFileNames: '[name].mjs', chunkFileNames: '[hash].mjs' });
  await bundle.close();
  expect(planted, `${file} no longer has "${from}"`).toBe(true);
  const load = (name) => import(pathToFileURL(join(dir, `${name}.mjs`)).href);
  const [simulator, { scenario }] = await Promise.all([load('simulator'), load('scenario')]);
  return (seed) => simulator.simulate(scenario, seed);
}

async function firstBreach(run) {
  for (let seed = 0; seed < SCHEDULES; seed++) {
    const { breaches } = await run(seed);
    if (breaches.length > 0) return breaches[0];
  }
}

test(`${SCHEDULES} schedules keep every rule and settle, and between them meet every fault and state`, async () => {
  const run = await build();
  const seen = new Set();
  for (let seed = 0; seed < SCHEDULES; seed++) {
    const { breaches, faults, trace } = await run(seed);
    expect(breaches, `npm run soak -- --replay ${seed}`).toEqual([]);
    for (const fault of faults.keys()) seen.add(fault);
    for (const line of trace) seen.add(line.split(' → ')[1]);
  }
  const faults = [
    'crash',
    'full disk',
    'clock jump',
    'slow store',
    'slow adapter',
    'failing adapter',
    'doubled command',
    'doubled request',
    'lost request',
    'lost response',
    'new policy',
    'outside push',
    'merge by a person',
    'push to a pull request',
    'failed gate',
    'trespass',
  ];
  const states = Object.keys(work.table.states).filter((state) => state !== work.table.initial);
  expect(
    [
      ...faults,
      ...states,
      'resolving',
      'blocked',
      'paused',
      'succeeded',
      'held',
      'in-incident',
      'remediating',
      'withdrawn',
    ].filter((name) => !seen.has(name)),
  ).toEqual([]);
}, 600_000);

test('one seed replays a run exactly, whatever else is running', async () => {
  const run = await build();
  const seeds = Array.from({ length: 20 }, (_, seed) => seed);
  const alone = [];
  for (const seed of seeds) alone.push(await run(seed));
  expect(await Promise.all(seeds.map(run))).toEqual(alone);
  expect(new Set(alone.map(({ trace }) => trace.join())).size).toBe(seeds.length);
});

test.each([
  [
    'acknowledges before it delivers',
    'effects-keep-their-order|no-dead-end',
    'engine/outbox.ts',
    'yield* deliver(pending, found);',
    'journal.acknowledge(pending); yield* deliver(pending, found);',
  ],
  [
    'repeats a command whose answer is stored',
    'replay-is-idempotent',
    'engine/outbox.ts',
    'deliver(pending, found);',
    'deliver(pending, false);',
  ],
  [
    'trusts an old answer from the store',
    'effects-keep-their-order|replay-is-idempotent',
    'engine/outbox.ts',
    'delivered.add(key)',
    '{}',
  ],
  ['forgets its timers in a crash', 'everything-settles', 'engine/engine.ts', 'of due)', 'of [])'],
])('an engine that %s is caught', async (_, rule, ...fault) => {
  expect((await firstBreach(await build(fault)))?.rule).toMatch(new RegExp(rule));
});

test('a table that grants a claim twice is caught', async () => {
  const run = await build(['attempt/protocol.ts', `['aboutLiveAttempt', 'unclaimed']`, `['aboutLiveAttempt']`]);
  expect((await firstBreach(run))?.rule).toBe('one-launch-per-attempt');
});

describe("a user's own table", () => {
  const scenarioOf = (machine, pay) => ({
    rules: [largeNeedsApproval],
    parts(sim) {
      const open = () => sim.streams(machine).filter(({ snapshot }) => snapshot.state !== 'refunded');
      const ask = { type: 'ask', cents: sim.chance.between(1, 10_000) };
      return [
        {
          machines: [host(machine, { pay: { run: () => ({ type: 'paid' }), ...pay } })],
          stir: () => sim.spawn(() => sim.send(machine, 'refund', ask, { actor: 'customer' })),
          nudge: () => open().forEach((stream) => sim.press(stream, 'approve', 'manager')),
          unfinished: () => open().map(({ id }) => `${id} is not paid.`),
        },
      ];
    },
  });
  const paying = defineMachine({ ...refund.table, events: { ...refund.table.events, paid: { by: ['system'] } } });

  test('passes when it is right', async () => {
    for (let seed = 0; seed < 50; seed++) {
      expect((await simulate(scenarioOf(paying, { retries: Infinity }), seed)).breaches).toEqual([]);
    }
  });

  test('fails to settle if its adapter gives up without a word', async () => {
    const breach = await firstBreach((seed) => simulate(scenarioOf(paying, { retries: 0 }), seed));
    expect(breach).toEqual({ rule: 'everything-settles', complaint: 'refund is not paid.' });
  });
});
