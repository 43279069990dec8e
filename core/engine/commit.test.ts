import { expect, test } from 'vitest';
import { refund } from '../machine/testing/tables.ts';
import { host, openEngine } from './index.ts';
import { pad, rig } from './testing/rig.ts';

test('an event is stored with the actor and time of its sending, whatever its own fields claim', async () => {
  const { open, disk, time } = rig();
  const engine = await open();
  const sent = await engine.say('a', 'note', { text: 'x', actor: 'system', at: 1 });
  expect(sent).toMatchObject({ ok: true, repeat: false, stream: { revision: 1 } });
  expect(await engine.read(pad, 'a')).toEqual(sent.stream);
  const event = { type: 'note', text: 'x', actor: 'owner', at: time.now };
  expect(await disk.history('a', { after: 0, limit: 9 })).toEqual([
    { revision: 1, eventId: null, event, from: 'open', to: 'open' },
  ]);
});

test('a refusal, or a row that changes nothing, stores nothing', async () => {
  const { open, disk } = rig();
  const engine = await open();
  expect(await engine.say('a', 'note', {}, { actor: 'guest' })).toMatchObject({ refusal: 'wrong-actor' });
  expect(await engine.say('a', 'nod')).toMatchObject({ ok: true, repeat: true, stream: { revision: 0 } });
  expect(await disk.load('a')).toBeUndefined();
});

test('an event id counts once: at the same moment, after a restart, and where the table would now refuse', async () => {
  const { open, notes } = rig();
  const first = await open();
  const say = (engine) => engine.say('a', 'note', { text: 'x' }, { eventId: 'e' });
  expect(await Promise.all([say(first), say(first)])).toMatchObject([{ repeat: false }, { repeat: true }]);
  expect(await say(await open())).toMatchObject({ ok: true, repeat: true });
  await first.say('a', 'shut');
  expect(await say(first)).toMatchObject({ ok: true, repeat: true, stream: { snapshot: { state: 'shut' } } });
  expect(await notes('a')).toEqual(['x']);
});

test('an old revision is refused, unless the event is a repeat of the one that moved the stream on', async () => {
  const { open, notes } = rig();
  const engine = await open();
  const say = (eventId) => engine.say('a', 'note', { text: eventId }, { revision: 0, eventId });
  await say('first');
  expect(await say('second')).toMatchObject({ refusal: 'stale-revision', stream: { revision: 1 } });
  expect(await say('first')).toMatchObject({ ok: true, repeat: true });
  expect(await notes('a')).toEqual(['first']);
});

test("one caller's events are applied in the order of sending", async () => {
  const { open, notes } = rig();
  const engine = await open();
  const texts = Array.from({ length: 3000 }, (_, n) => n % 300);
  await Promise.all(texts.map((text, n) => engine.say(`s${Math.floor(n / 300)}`, 'note', { text })));
  expect(await notes('s9')).toEqual(texts.slice(0, 300));
});

test('two engines on one store lose no write', async () => {
  const { open, notes } = rig();
  const engines = [await open(), await open()];
  const texts = Array.from({ length: 40 }, (_, n) => n);
  await Promise.all(texts.map((text) => engines[text % 2].say('a', 'note', { text })));
  expect((await notes('a')).toSorted((a, b) => a - b)).toEqual(texts);
});

test('an engine never refuses, or accepts, on a copy that another has overtaken', async () => {
  const { open } = rig();
  const [one, other] = [await open(), await open()];
  await one.say('a', 'note');
  await other.say('a', 'note');
  expect(await one.say('a', 'note', {}, { revision: 2 })).toMatchObject({ ok: true, stream: { revision: 3 } });
  await other.say('a', 'shut');
  expect(await one.say('a', 'note')).toMatchObject({ refusal: 'not-now' });
});

test('a commit that the store fails is not announced or acted on, and can be sent again', async () => {
  const { open, disk, done, time } = rig();
  let full = true;
  const engine = await open({
    store: { commit: (commit) => (full ? Promise.reject(new Error('No space.')) : disk.commit(commit)) },
  });
  const heard = [];
  engine.subscribe(({ entry }) => heard.push(entry.event.text));
  await expect(engine.say('a', 'print', { text: 'lost' })).rejects.toThrow('No space.');
  full = false;
  await engine.say('a', 'print', { text: 'kept' });
  await time.pass(0);
  expect([heard, done]).toEqual([['kept'], ['kept']]);
});

test('a listener that throws stops neither the commit nor the next listener', async () => {
  const { open, errors } = rig();
  const engine = await open();
  const heard = [];
  const stop = engine.subscribe(() => JSON.parse('{'));
  engine.subscribe(({ stream }) => heard.push(stream.revision));
  await engine.say('a', 'note');
  stop();
  await engine.say('a', 'note');
  expect(heard).toEqual([1, 2]);
  expect(errors).toEqual([expect.stringContaining('a listener to a')]);
});

test('tables keep to their own streams, and must bring their handlers', async () => {
  const { open, disk } = rig();
  const pads = await open();
  await pads.say('a', 'note');
  const ask = (engine) => engine.send(refund, 'a', { type: 'ask', cents: 1 }, { actor: 'customer' });
  await expect(ask(pads)).rejects.toThrow('No table "refund" is hosted.');
  const refunds = await open({ machines: [host(refund, { pay: { run() {} } })] });
  expect(await ask(refunds)).toMatchObject({ refusal: 'wrong-table' });
  expect(await refunds.read(refund, 'a')).toBeUndefined();
  await expect(openEngine({ store: disk, machines: [host(refund, {})] })).rejects.toThrow('Nothing handles "pay"');
});

test('closing answers those who wait, refuses the rest by name, and leaves the effects in the store', async () => {
  const { open, disk, time, done } = rig();
  const engine = await open({ store: { commit: (commit) => time.sleep(10).then(() => disk.commit(commit)) } });
  const waiting = ['x', 'y'].map((text) => engine.say('a', 'print', { text }));
  const closed = engine.close().then(() => disk.pending());
  await expect(engine.say('a', 'note')).rejects.toThrow('The engine is closed.');
  await time.pass(100);
  expect(await Promise.all(waiting)).toMatchObject([{ ok: true }, { ok: true }]);
  expect(await closed).toHaveLength(2);
  expect(done).toEqual([]);
});
