// What must not compile. The type check fails if any line below that expects an error stops giving one.
import * as z from 'zod';
import { actions, defineMachine, step, type EventOf } from './index.ts';

const events = {
  pay: { schema: z.object({ cents: z.number() }), by: ['rider'], label: 'Pay' },
  push: { by: ['rider'] },
};
type Pay = EventOf<typeof events, undefined, 'pay'>;

export const turnstile = defineMachine({
  name: 'turnstile',
  initial: 'locked',
  context: { takings: 0 },
  events,
  guards: {
    enough: { test: (_, event: Pay) => event.cents >= 50, refusal: 'The fare is 50.', readsInput: true },
    hasRoom: { test: (till) => till.takings < 1_000, refusal: 'The till is full.' },
  },
  effects: { receipt: { target: 'printer', data: (till, event: Pay) => ({ paid: event.cents, total: till.takings }) } },
  states: { locked: { waitsOn: 'person' }, open: { waitsOn: 'person' } },
  sets: { either: ['locked', 'open'] },
  rows: [
    {
      from: 'either',
      on: 'pay',
      if: ['enough', 'hasRoom'],
      to: 'open',
      update: (till, event) => ({ takings: till.takings + event.cents }),
      do: ['receipt'],
    },
    // @ts-expect-error a misspelt guard
    { from: 'open', on: 'push', if: ['hasRom'] },
    // @ts-expect-error a misspelt effect
    { from: 'open', on: 'pay', do: ['reciept'] },
    // @ts-expect-error a guard that reads another event
    { from: 'open', on: 'push', if: ['enough'] },
    // @ts-expect-error an effect that reads another event
    { from: 'open', on: 'push', do: ['receipt'] },
    // @ts-expect-error a field that the event lacks
    { from: 'open', on: 'push', update: (_, event) => ({ takings: event.cents }) },
    // @ts-expect-error a context of another shape
    { from: 'open', on: 'push', update: (till) => ({ takings: String(till.takings) }) },
  ],
});

defineMachine({
  name: 'bare',
  // @ts-expect-error a misspelt initial state
  initial: 'of',
  context: null,
  events: { flip: { by: ['owner'] } },
  states: { off: { waitsOn: 'person' } },
  sets: { any: ['off'] },
  rows: [
    // @ts-expect-error a misspelt source state
    { from: 'fof', on: 'flip' },
    // @ts-expect-error a misspelt target state
    { from: 'off', on: 'flip', to: 'no' },
    // @ts-expect-error a set is not a target
    { from: 'off', on: 'flip', to: 'any' },
    // @ts-expect-error a misspelt event
    { from: 'off', on: 'flop' },
    // @ts-expect-error a resource that the table lacks
    { from: 'off', on: 'flip', frees: ['slot'] },
  ],
});

const stamp = { actor: 'rider', at: 0 };
const outcome = step(turnstile, turnstile.initial, { type: 'pay', cents: 50, ...stamp });
if (outcome.ok) outcome.snapshot.state satisfies 'locked' | 'open';
actions(turnstile, turnstile.initial, stamp) satisfies ('pay' | 'push')[];

// @ts-expect-error an event without its fields
step(turnstile, turnstile.initial, { type: 'pay', ...stamp });
// @ts-expect-error an event without an actor
step(turnstile, turnstile.initial, { type: 'push', at: 0 });
// @ts-expect-error a snapshot in a state that the table lacks
step(turnstile, { state: 'broken', context: { takings: 0 } }, { type: 'push', ...stamp });
// @ts-expect-error a refusal has no snapshot
export const { snapshot } = outcome;
