import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { defineMachine } from '../index.ts';
import { counter, largeNeedsApproval, refund, withRows } from '../testing/tables.ts';
import { check, explore, inWords, replay, retrace, solo, story, suiteOf, unmet } from './index.ts';
import { samplesOf } from './samples.ts';

const checked = (exports, options) => check(suiteOf(exports), options);
const verdicts = ({ rules }) => Object.fromEntries(rules.map(({ name, holds }) => [name, holds]));
const LARGE = 'refund: customer sends ask {"cents":1000001}';

describe('one table, with no set-up', () => {
  test('passes, although its deadline may fall for ever', () => {
    const report = checked({ refund, largeNeedsApproval });
    expect(report).toMatchObject({ passed: true, complete: true, states: 6, untaken: [] });
    expect(verdicts(report)['large-needs-approval']).toBe(true);
  });

  test('a broken rule comes with the shortest way to it, which fails as a test until the table is mended', () => {
    const broken = withRows(refund, { from: 'asked', on: 'lapse', to: 'paying' });
    const report = checked({ broken, largeNeedsApproval });
    const [failure] = report.failures;
    expect(report.passed).toBe(false);
    expect(failure.trace).toEqual([`${LARGE} => asked`, 'refund: the deadline falls => paying +pay']);
    expect(retrace({ broken, largeNeedsApproval }, failure)).toEqual(['A large refund is paid unapproved.']);
    expect(retrace({ refund, largeNeedsApproval }, failure)).toEqual([]);
  });

  test('a state from which no outcome can be reached is found', () => {
    const broken = withRows(refund, { from: 'asked', on: 'approve' });
    const [failure] = checked({ broken }).failures;
    expect(failure).toMatchObject({ rule: 'can-always-end', moves: [LARGE] });
    expect(retrace({ broken }, failure)).toHaveLength(1);
    expect(retrace({ refund }, failure)).toEqual([]);
  });

  test('an update that throws is a counterexample, not a crash', () => {
    const broken = withRows(refund, { from: 'paying', on: 'approve', update: (context) => context.no.such });
    expect(checked({ broken }).failures).toMatchObject([{ rule: 'step-never-throws', trace: { length: 2 } }]);
  });

  test('a search that is cut short is no pass', () => {
    const report = checked({ endless: counter(Infinity) }, { maxStates: 100 });
    expect(report).toMatchObject({ passed: false, complete: false });
    expect(new Set(Object.values(verdicts(report)))).toEqual(new Set([null]));
    expect(inWords(report, './x.mjs')).toContain('cut short');
    expect(inWords(checked({ refund }, { maxStates: 1 }), '')).not.toContain('Add samples');
  });

  test('`within` bounds what grows', () => {
    const within = ({ snapshot }) => snapshot.context < 10;
    expect(checked({ endless: counter(Infinity), within })).toMatchObject({
      passed: true,
      states: 10,
      worlds: [{ bounds: expect.stringContaining('`within`') }],
    });
  });

  test('rows that the samples never reach are named, and so is a sample that does not fit', () => {
    expect(checked({ refund, samples: { ask: [{ cents: 1 }] } }).untaken).toContain('refund: draft on ask to asked');
    expect(() => checked({ refund, samples: { ask: [{ cents: 0 }] } })).toThrow(/does not fit "ask"\. cents/);
    expect(() => checked({ refund, samples: { aks: [{}] } })).toThrow(/no event "aks"/);
  });

  test('a rule for a table that is not there is refused, not passed', () => {
    expect(() => checked({ refund, rule: { ...largeNeedsApproval, table: 'refunds' } })).toThrow(/in no world/);
  });

  test.each([
    [{ alway: () => 'No.' }, /"mine" has `alway`/],
    [{ always: () => true }, /"mine" is itself at fault.*a sentence/],
    [{ always: ({ next }) => next.state }, /"mine" is itself at fault.*TypeError/],
    [{ always: () => false, remember: (memory) => memory.count }, /"mine" is itself at fault/],
  ])('a miswritten rule is named, not passed: %#', (clauses, message) => {
    expect(() => checked({ refund, rule: { name: 'mine', ...clauses } })).toThrow(message);
  });

  test('a pasted test does not pass because its rule is gone', () => {
    expect(() => retrace({ refund }, { world: 'refund', rule: 'gone', moves: [LARGE] })).toThrow(/no rule "gone"/);
  });

  test('samples fit their schema', () => {
    const schema = z.object({
      mail: z.email(),
      kind: z.enum(['a', 'b']),
      tags: z.array(z.string().min(3)).min(2),
      share: z.number().gt(0).lt(1),
      note: z.string().nullable().optional(),
      below: z.number().negative(),
    });
    const samples = samplesOf(z.toJSONSchema(schema));
    expect(samples.length).toBeGreaterThan(5);
    expect(samples.filter((sample) => !schema.safeParse(sample).success)).toEqual([]);
  });
});

describe('several streams', () => {
  test('every interleaving is visited once', () => {
    const machine = counter(19);
    const world = { ...solo(machine), streams: { a: machine, b: machine, c: machine } };
    expect(explore(world, [])).toMatchObject({ complete: true, states: 20 ** 3 });
  });

  const letter = (id, type) => ({ letters: () => [{ machine: 'inbox', id, event: { type } }] });
  const sender = defineMachine({
    name: 'sender',
    initial: 'ready',
    context: null,
    events: { send: { by: ['owner'], label: 'Send' }, printed: { by: ['printer'] } },
    effects: {
      oneToX: letter('x', 'one'),
      twoToX: letter('x', 'two'),
      oneToY: letter('y', 'one'),
      print: { target: 'printer', data: () => null },
    },
    states: { ready: { waitsOn: 'person' }, sent: { waitsOn: 'system' }, done: { outcome: 'done' } },
    rows: [
      { from: 'ready', on: 'send', to: 'sent', do: ['oneToX', 'twoToX', 'oneToY', 'print'] },
      { from: 'sent', on: 'printed', to: 'done' },
    ],
  });
  const note = (seen, { type }) => [...seen, type];
  const inbox = defineMachine({
    name: 'inbox',
    initial: 'open',
    context: [],
    events: { one: { by: ['sender'] }, two: { by: ['sender'] } },
    states: { open: { waitsOn: 'system' } },
    rows: ['one', 'two'].map((on) => ({ from: 'open', on, update: note })),
  });
  const world = {
    name: 'post',
    streams: { s: sender, x: inbox, y: inbox },
    outside: 0,
    events: ({ id }) => (id === 's' ? [{ says: 'send', event: { type: 'send', actor: 'owner' } }] : []),
    answers: {
      print: (_, pages) => [
        { says: 'it prints', event: { type: 'printed', actor: 'printer' }, outside: Math.min(2, pages + 1) },
      ],
    },
  };

  test('letters keep their order for one addressee, and none among several', () => {
    const inOrder = { name: 'in-order', table: 'inbox', always: ({ after }) => after.context[0] !== 'one' && 'No.' };
    const xFirst = {
      name: 'x-first',
      table: 'inbox',
      shared: true,
      memory: false,
      remember: () => true,
      always: ({ stream }, started) => !started && stream !== 'x' && 'It overtook.',
    };
    expect(explore(world, [inOrder, xFirst]).counterexamples).toEqual([
      { rule: 'x-first', complaint: 'It overtook.', moves: ['s: send', 'y: one arrives from s'] },
    ]);
  });

  test('a clause at rest waits for every outbox to be empty', () => {
    const reflects = (count) => ({
      name: 'reflects',
      table: 'sender',
      atRest: ({ snapshot }, [, x]) => snapshot.state !== 'ready' && x.snapshot.context.length !== count && 'Behind.',
    });
    expect(explore(world, [reflects(2)]).counterexamples).toEqual([]);
    expect(explore(world, [reflects(3)]).counterexamples).toHaveLength(1);
  });

  test('a command is carried out again when its answer is lost', () => {
    const moves = ['s: send', 'y: one arrives from s', 'x: one arrives from s', 's: it prints, but the answer is lost'];
    expect(replay(world, [], [...moves, 's: it prints']).describe('s')).toBe('done');
  });

  test('a letter to a stream that the world lacks is named', () => {
    expect(() => explore({ ...world, streams: { s: sender, x: inbox } }, [])).toThrow(/the inbox "y"/);
  });
});

describe('stories and mutants', () => {
  const world = solo(refund);
  const waits = `${LARGE} => asked -pay
    refund: bank sends paid => refused not-now
    refund: the deadline falls => asked
    refund: manager sends approve => paying +pay
    refund: bank sends paid => refunded`;

  test('a story says which line does not come true', () => {
    expect(unmet(story('', world, waits))).toBeNull();
    expect(unmet(story('', world, `${LARGE} => asked +pay`))).toMatch(/It came to: asked$/);
    expect(unmet(story('', world, 'refund: bank sends paid'))).toMatch(/It came to: refused not-now/);
    expect(unmet(story('', world, 'refund: the deadline falls'))).toMatch(/cannot happen here/);
  });

  test('a dropped guard survives until there is a rule against it', () => {
    const mutant = 'refund: draft on ask if small to paying: without the guard small';
    expect(checked({ refund }, { mutants: true })).toMatchObject({
      passed: false,
      mutants: { total: 7, survivors: expect.arrayContaining([mutant]) },
    });
    expect(inWords(checked({ refund }, { mutants: true }), '')).toContain('Failed: a mutant survives');
    expect(checked({ refund, largeNeedsApproval }, { mutants: true }).mutants.survivors).not.toContain(mutant);
  });

  test('stories kill the rest, and a killed mutant cannot be listed as equivalent', () => {
    const small = story('small', world, 'refund: customer sends ask {"cents":1} => paying');
    const exports = { world, stories: [story('large', world, waits), small] };
    expect(checked(exports, { mutants: true })).toMatchObject({ passed: true, mutants: { total: 7, killed: 7 } });
    const equivalents = { 'refund: entering paying: without the effect pay': 'It is not.' };
    expect(checked({ ...exports, equivalents }, { mutants: true }).passed).toBe(false);
  });
});
