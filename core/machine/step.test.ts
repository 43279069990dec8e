import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { actions, deadlineOf, defineMachine, parseEvent, step } from './index.ts';

const kiosk = {
  name: 'kiosk',
  initial: 'idle',
  context: { credit: 0, key: false, until: null },
  events: {
    pay: { by: ['guest'], label: 'Pay', schema: z.object({ coins: z.number().int() }) },
    open: { by: ['guest', 'staff'], label: 'Open' },
    wipe: { by: ['staff'], label: 'Wipe' },
    jam: { by: ['system'] },
    drop: { by: ['system'] },
    close: { by: ['clock'] },
    retire: { by: ['staff'], label: 'Retire' },
  },
  guards: {
    positive: { test: (_, { coins }) => coins > 0, refusal: 'Pay something.', readsInput: true },
    paid: { test: ({ credit }) => credit > 0, refusal: 'Pay first.' },
    generous: { test: ({ credit }) => credit > 5, refusal: 'Pay more.' },
    staff: { test: (_, { actor }) => actor === 'staff', refusal: 'Staff only.' },
  },
  effects: {
    receipt: { target: 'printer', data: ({ credit }) => credit },
    light: { target: 'lamp', data: ({ until }) => until },
    returnKey: { letters: ({ key }) => [{ machine: 'hook', id: 'h', event: { type: 'hung', key } }] },
  },
  resources: { key: { held: ({ key }) => key, do: 'returnKey', free: (context) => ({ ...context, key: false }) } },
  states: {
    idle: { label: 'Idle', waitsOn: 'person' },
    open: {
      waitsOn: 'system',
      holds: ['key'],
      entry: { if: ['paid'], update: (context, { at }) => ({ ...context, key: true, until: at + 10 }), do: ['light'] },
      deadline: { at: ({ until }) => until, on: 'close' },
    },
    jammed: { waitsOn: 'person' },
    retired: { outcome: 'retired' },
  },
  sets: { inService: ['idle', 'open', 'jammed'] },
  rows: [
    {
      from: 'inService',
      on: 'pay',
      if: ['positive'],
      update: (context, { coins }) => ({ ...context, credit: context.credit + coins }),
      do: ['receipt'],
    },
    { from: 'idle', on: 'open', if: ['staff'], to: 'open' },
    { from: 'idle', on: 'open', if: ['paid', 'generous'], to: 'open' },
    { from: 'open', on: 'close', to: 'idle', do: ['receipt'] },
    { from: 'open', on: 'jam', to: 'jammed', keeps: ['key'] },
    { from: 'open', on: 'drop', frees: ['key'] },
    { from: 'inService', on: 'retire', to: 'retired' },
  ],
};
const machine = defineMachine(kiosk);

const at = (state, context = {}) => ({ state, context: { ...kiosk.context, ...context } });
const send = (snapshot, type, actor, fields = {}) => step(machine, snapshot, { type, actor, at: 100, ...fields });
const effectsOf = (outcome) => outcome.effects.map(({ type }) => type);

describe('step', () => {
  test('takes the first row that matches, and leaves its input untouched', () => {
    const before = Object.freeze(at('idle', { credit: 9 }));
    Object.freeze(before.context);
    expect(send(before, 'open', 'staff').row).toBe(kiosk.rows[1]);
    expect(send(before, 'open', 'guest')).toMatchObject({ row: kiosk.rows[2], snapshot: { state: 'open' } });
  });

  test.each([
    ['an event that the table lacks', at('idle'), 'kick', 'guest', 'unknown-event'],
    ['a name that every object has', at('idle'), 'constructor', 'guest', 'unknown-event'],
    ['a state that the table lacks', at('gone'), 'pay', 'guest', 'unknown-state'],
    ['the wrong actor, ahead of the wrong state', at('retired'), 'pay', 'staff', 'wrong-actor'],
    ['a state with no row for it', at('retired'), 'pay', 'guest', 'not-now'],
    ['the first row, where none came closer', at('idle'), 'open', 'guest', 'staff'],
    ['the row that came closest', at('idle', { credit: 1 }), 'open', 'guest', 'generous'],
  ])('refuses by name: %s', (_, snapshot, type, actor, refusal) => {
    expect(send(snapshot, type, actor)).toMatchObject({ ok: false, refusal, message: expect.stringMatching(/\.$/) });
  });

  test("shows a row's effects the updated context", () => {
    const { effects } = send(at('idle', { credit: 1 }), 'pay', 'guest', { coins: 2 });
    expect(effects).toEqual([{ type: 'receipt', target: 'printer', data: 3 }]);
  });

  test('runs an entry only where its guards pass, and not for a row that stays', () => {
    expect(effectsOf(send(at('idle', { credit: 9 }), 'open', 'guest'))).toEqual(['light']);
    expect(effectsOf(send(at('idle'), 'open', 'staff'))).toEqual([]);
    expect(effectsOf(send(at('open', { credit: 9 }), 'pay', 'guest', { coins: 1 }))).toEqual(['receipt']);
  });

  test('ends with what `tell` makes of the whole change', () => {
    const tell = (before, after) => [{ machine: 'log', id: 'l', event: { type: `${before.state}>${after.state}` } }];
    const { effects } = step(defineMachine({ ...kiosk, tell }), at('open'), { type: 'close', actor: 'clock', at: 0 });
    expect(effects.map(({ type, letter }) => letter?.event.type ?? type)).toEqual(['receipt', 'open>idle']);
  });
});

describe('a resource', () => {
  const holding = at('open', { key: true });

  test("is given back on entering a state that does not hold it, after the row's own effects", () => {
    const outcome = send(holding, 'close', 'clock');
    expect(effectsOf(outcome)).toEqual(['receipt', 'returnKey']);
    expect(outcome.effects[1].letter.event.key).toBe(true);
    expect(outcome.snapshot.context.key).toBe(false);
  });

  test('is not given back twice', () => expect(effectsOf(send(at('open'), 'close', 'clock'))).toEqual(['receipt']));

  test('can be freed without leaving', () => expect(effectsOf(send(holding, 'drop', 'system'))).toEqual(['returnKey']));

  test('can be kept, but only until the next state', () => {
    const jammed = send(holding, 'jam', 'system');
    expect(effectsOf(jammed)).toEqual([]);
    expect(effectsOf(send(jammed.snapshot, 'retire', 'staff'))).toEqual(['returnKey']);
  });
});

test('actions are the labelled events that this actor could send now, given valid input', () => {
  const offered = (snapshot, actor) => actions(machine, snapshot, { actor, at: 0 });
  expect(offered(at('idle'), 'guest')).toEqual(['pay']);
  expect(offered(at('idle', { credit: 9 }), 'guest')).toEqual(['pay', 'open']);
  expect(offered(at('idle'), 'staff')).toEqual(['open', 'retire']);
  expect(offered(at('open'), 'system')).toEqual([]);
  expect(offered(at('retired'), 'staff')).toEqual([]);
});

test('a deadline belongs to its state', () => {
  expect(deadlineOf(machine, at('open', { until: 110 }))).toEqual({ at: 110, on: 'close' });
  expect(deadlineOf(machine, at('open'))).toBeNull();
  expect(deadlineOf(machine, at('idle', { until: 110 }))).toBeNull();
});

test('parsing keeps only the fields of the schema, so a body cannot name its own actor or type', () => {
  const body = { coins: 2, actor: 'staff', type: 'retire' };
  expect(parseEvent(machine, 'pay', body)).toEqual({ ok: true, input: { type: 'pay', coins: 2 } });
  expect(parseEvent(machine, 'open', body)).toEqual({ ok: true, input: { type: 'open' } });
  expect(parseEvent(machine, 'pay', { coins: 'two' })).toMatchObject({ ok: false, issues: [{ field: 'coins' }] });
  expect(parseEvent(machine, 'toString', {})).toMatchObject({ ok: false, issues: [{ field: 'type' }] });
});

test.each([
  [
    'a misspelt state',
    { rows: [...kiosk.rows, { from: 'idel', on: 'wipe' }] },
    '"idel", which is not among the states',
  ],
  ['a misspelt guard', { rows: [...kiosk.rows, { from: 'idle', on: 'wipe', if: ['piad'] }] }, 'not among the guards'],
  ['a misspelt effect', { rows: [...kiosk.rows, { from: 'idle', on: 'wipe', do: ['lite'] }] }, 'not among the effects'],
  [
    'an unreachable state',
    { states: { ...kiosk.states, attic: { waitsOn: 'person' } } },
    'No row leads to the state "attic"',
  ],
  ['a shadowed row', { rows: [...kiosk.rows, { from: 'idle', on: 'open', if: ['paid', 'staff'] }] }, 'can never match'],
  ['a set named like a state', { sets: { ...kiosk.sets, idle: ['open'] } }, 'both a state and a set'],
])('defining a table fails on %s', (_, mistake, message) => {
  expect(() => defineMachine({ ...kiosk, ...mistake })).toThrow(message);
});
