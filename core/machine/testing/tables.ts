// Small tables for testing the tools that read tables.
import * as z from 'zod';
import { compile } from '../compile.ts';
import { defineMachine } from '../index.ts';

const HOUR = 3_600_000;

export const refund = defineMachine({
  name: 'refund',
  initial: 'draft',
  context: { cents: 0, dueAt: null },
  events: {
    ask: { schema: z.object({ cents: z.number().int().min(1) }), by: ['customer'], label: 'Ask' },
    approve: { by: ['manager'], label: 'Approve' },
    lapse: { by: ['clock'] },
    paid: { by: ['bank'] },
  },
  guards: { small: { test: (_, event) => event.cents <= 5_000, refusal: 'It is too much.', readsInput: true } },
  effects: { pay: { target: 'bank', data: ({ cents }) => ({ cents }) } },
  states: {
    draft: { waitsOn: 'person' },
    asked: { waitsOn: 'person', deadline: { at: ({ dueAt }) => dueAt, on: 'lapse' } },
    paying: { waitsOn: 'system', entry: { do: ['pay'] } },
    refunded: { outcome: 'refunded' },
  },
  mainWay: ['draft', 'asked', 'paying', 'refunded'],
  rows: [
    { from: 'draft', on: 'ask', if: ['small'], to: 'paying', update: (_, { cents }) => ({ cents, dueAt: null }) },
    { from: 'draft', on: 'ask', to: 'asked', update: (_, { cents, at }) => ({ cents, dueAt: at + HOUR }) },
    { from: 'asked', on: 'approve', to: 'paying' },
    { from: 'asked', on: 'lapse', update: (context, { at }) => ({ ...context, dueAt: at + HOUR }) },
    { from: 'paying', on: 'paid', to: 'refunded' },
  ],
});

export const largeNeedsApproval = {
  name: 'large-needs-approval',
  always: ({ event, effects }) =>
    event.type !== 'approve' && effects.some(({ data }) => data.cents > 5_000) && 'A large refund is paid unapproved.',
};

/** The machine with these rows put first, where they win. */
export const withRows = (machine, ...rows) => compile({ ...machine.table, rows: [...rows, ...machine.table.rows] });

/** Counts up to `top` and stops. */
export const counter = (top) =>
  defineMachine({
    name: 'counter',
    initial: 'counting',
    context: 0,
    events: { add: { by: ['owner'], label: 'Add' }, reset: { by: ['owner'], label: 'Reset' } },
    guards: { room: { test: (count) => count < top, refusal: 'It is full.' } },
    states: { counting: { waitsOn: 'person' } },
    rows: [
      { from: 'counting', on: 'add', if: ['room'], update: (count) => count + 1 },
      { from: 'counting', on: 'reset', update: () => 0 },
    ],
  });
