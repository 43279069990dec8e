// A table that does whatever it is told, on an engine with simulated time and a store whose every call can be held or failed.
import * as z from 'zod';
import { memoryJournal } from '../../../adapters/memory/index.ts';
import { Time } from '../../../properties/simulation/time.ts';
import { defineMachine } from '../../machine/index.ts';
import { host, openEngine } from '../index.ts';

const by = ['owner', 'system', 'pad', 'clock'];
const event = { by, schema: z.looseObject({}) };
const write = (pad, { text }) => ({ ...pad, notes: [...pad.notes, text] });

export const pad = defineMachine({
  name: 'pad',
  initial: 'open',
  context: { notes: [], dueAt: null },
  events: Object.fromEntries(
    ['note', 'print', 'mail', 'forward', 'remind', 'ring', 'nod', 'shut'].map((type) => [type, event]),
  ),
  guards: { stubborn: { test: ({ notes }) => notes.includes('stubborn'), refusal: 'It gives way.' } },
  effects: {
    print: { target: 'printer', data: (_, { text }) => text },
    mail: { target: 'post', data: (_, { text }) => text },
    forward: { letters: (_, { to, text }) => [{ machine: 'pad', id: to, event: { type: 'note', text } }] },
  },
  states: {
    open: { waitsOn: 'person', deadline: { at: ({ dueAt }) => dueAt, on: 'ring' } },
    shut: { outcome: 'shut' },
  },
  rows: [
    { from: 'open', on: 'note', update: write },
    { from: 'open', on: 'print', do: ['print'] },
    { from: 'open', on: 'mail', do: ['mail'] },
    { from: 'open', on: 'forward', do: ['forward'] },
    { from: 'open', on: 'remind', update: (context, { dueAt }) => ({ ...context, dueAt }) },
    { from: 'open', on: 'ring', if: ['stubborn'], update: (context) => write(context, { text: 'rang' }) },
    { from: 'open', on: 'ring', update: (context) => write({ ...context, dueAt: null }, { text: 'rang' }) },
    { from: 'open', on: 'nod' },
    { from: 'open', on: 'shut', to: 'shut' },
  ],
});

export const never = () => new Promise(() => {});

export function rig() {
  const time = new Time();
  const disk = memoryJournal();
  const errors = [];
  /** What the handlers have been given, in order. */
  const done = [];

  /** Each call is another process on the same disk. `store` overrides some of the disk's methods for it. */
  async function open({ print = {}, mail = {}, store = {}, ...options } = {}) {
    let alive = true;
    const recording = ({ run, ...handler }) => ({
      ...handler,
      run: (text, delivery) => (done.push(text), run?.(text, delivery)),
    });
    const engine = await openEngine({
      store: { ...disk, ...store },
      machines: [host(pad, { print: recording(print), mail: recording(mail) })],
      services: time.services(() => alive),
      onError: (error, doing) => errors.push(`${doing}: ${error.message}`),
      ...options,
    });
    return {
      ...engine,
      say: (id, type, fields, sender) => engine.send(pad, id, { type, ...fields }, { actor: 'owner', ...sender }),
      crash: () => void (alive = false),
    };
  }

  const notes = async (id) => (await disk.load(id))?.stream.snapshot.context.notes ?? [];
  return { time, disk, errors, done, open, notes };
}
