import { expect, test } from 'vitest';
import { never, rig } from './testing/rig.ts';

const MINUTE = 60_000;
const jam = () => Promise.reject(new Error('Jammed.'));
const giveUp = (text, error) => ({ type: 'note', text: `${text}: ${error.message}` });
const answer = (text) => ({ type: 'note', text });

test("a handler's answer comes back as an event from the system, under the effect's key", async () => {
  const { open, disk, time } = rig();
  const engine = await open({ print: { run: (_, { key, stream }) => answer(`${stream} ${key}`) } });
  await engine.say('a', 'print');
  await time.pass(0);
  expect(await disk.history('a', { after: 1, limit: 9 })).toMatchObject([
    { eventId: 'a:1:0', event: { actor: 'system', text: 'a a:1:0' } },
  ]);
  expect([await disk.pending(), engine.backlog()]).toEqual([[], 0]);
});

test('a slow target keeps its order, and holds up no other target or stream', async () => {
  const { open, time, done } = rig();
  const engine = await open({ print: { run: (text) => (text === 'slow' ? time.sleep(MINUTE) : null) } });
  await engine.say('a', 'print', { text: 'slow' });
  await engine.say('a', 'print', { text: 'behind it' });
  await engine.say('a', 'mail', { text: 'other target' });
  await engine.say('b', 'print', { text: 'other stream' });
  await time.pass(MINUTE - 1);
  expect([done, engine.backlog()]).toEqual([['slow', 'other target', 'other stream'], 2]);
  await time.pass(1);
  expect(done.slice(3)).toEqual(['behind it']);
});

test('retries come with growing pauses, and end in the event of giving up', async () => {
  const { open, time, notes, errors } = rig();
  const tries = [];
  const engine = await open({ print: { run: () => (tries.push(time.elapsed), jam()), giveUp } });
  await engine.say('a', 'print', { text: 'x' });
  await time.pass(MINUTE);
  expect(tries).toEqual([0, 250, 750, 1750, 3750]);
  expect(await notes('a')).toEqual(['x: Jammed.']);
  expect(errors).toEqual(Array(5).fill('"print" for a: Jammed.'));
});

test('a handler with no limit is still tried every 15 s after a night of failures', async () => {
  const { open, time, done } = rig();
  const engine = await open({ print: { run: jam, retries: Infinity } });
  await engine.say('a', 'print');
  await time.pass(8 * 60 * MINUTE);
  const before = done.length;
  await time.pass(MINUTE);
  expect(done.length - before).toBe(4);
});

test('a try that takes too long is aborted, and its late answer is ignored', async () => {
  const { open, time, notes } = rig();
  const signals = [];
  const run = (_, { signal }) => (signals.push(signal), time.sleep(3000).then(() => answer('late')));
  const engine = await open({ print: { run, timeoutMs: 2000, retries: 1, giveUp } });
  await engine.say('a', 'print', { text: 'x' });
  await time.pass(MINUTE);
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
  expect(await notes('a')).toEqual(['x: No answer within 2 s.']);
});

test('a handler that throws as it gives up is reported, and does not block its target', async () => {
  const { open, time, done, errors } = rig();
  const engine = await open({ print: { run: jam, retries: 0, giveUp: () => JSON.parse('{') } });
  await Promise.all(['x', 'y'].map((text) => engine.say('a', 'print', { text })));
  await time.pass(0);
  expect(done).toEqual(['x', 'y']);
  expect(errors[1]).toContain('giving up "print" for a');
});

test('letters outlast a store that is down for an hour, and arrive once and in order', async () => {
  const { open, disk, time, notes } = rig();
  const down = ({ stream }) => stream.id === 'b' && time.elapsed < 60 * MINUTE;
  const engine = await open({ store: { commit: (commit) => (down(commit) ? jam() : disk.commit(commit)) } });
  for (const text of [1, 2, 3]) await engine.say('a', 'forward', { to: 'b', text });
  await time.pass(61 * MINUTE);
  expect(await notes('b')).toEqual([1, 2, 3]);
  expect(await disk.history('b', { after: 0, limit: 1 })).toMatchObject([{ event: { actor: 'pad' } }]);
});

test('a letter that is refused has been delivered', async () => {
  const { open, disk, time } = rig();
  const engine = await open();
  await engine.say('b', 'shut');
  await engine.say('a', 'forward', { to: 'b' });
  await time.pass(0);
  expect(await disk.pending()).toEqual([]);
});

test('after a crash, an effect that was under way comes again under the same key', async () => {
  const { open, time, notes } = rig();
  const keys = [];
  const first = await open({ print: { run: (_, { key }) => (keys.push(key), never()) } });
  for (const text of ['x', 'y']) await first.say('a', 'print', { text });
  first.crash();
  await open({ print: { run: (text, { key }) => (keys.push(key), answer(text)) } });
  await time.pass(0);
  expect(keys).toEqual(['a:1:0', 'a:1:0', 'a:2:0']);
  expect(await notes('a')).toEqual(['x', 'y']);
});

test('a lost acknowledgement repeats neither a letter nor a command whose answer was stored', async () => {
  const { open, disk, time, notes, done } = rig();
  const first = await open({ print: { run: answer }, store: { acknowledge() {} } });
  await first.say('a', 'print', { text: 'x' });
  await first.say('a', 'forward', { to: 'b', text: 'y' });
  await time.pass(0);
  first.crash();
  await open({ print: { run: answer } });
  await time.pass(0);
  expect([done, await notes('a'), await notes('b'), await disk.pending()]).toEqual([['x'], ['x'], ['y'], []]);
});

test('the sweep takes up what another process left behind', async () => {
  const { open, time, done } = rig();
  await open();
  const other = await open({ print: { run: never } });
  await other.say('a', 'print', { text: 'x' });
  other.crash();
  await time.pass(30_000);
  expect(done).toEqual(['x', 'x']);
});

test.each(['pending', 'commit'])(
  'a slow answer to %s brings back nothing that was delivered meanwhile',
  async (slow) => {
    const { open, disk, time, done } = rig();
    const lagging = async (argument) => {
      const result = await disk[slow](argument);
      if (time.elapsed > 0) await time.sleep(2000);
      return result;
    };
    const engine = await open({ print: { run: () => time.sleep(1000) }, store: { [slow]: lagging } });
    // The sweep comes at 30 s.
    time.after(29_500, () => void engine.say('a', 'print', { text: 'x' }));
    await time.pass(MINUTE);
    expect(done).toEqual(['x']);
  },
);

test("an observer's commands are as durable as the commit, and are dropped aloud once it is gone", async () => {
  const { open, disk, time, errors } = rig();
  const seen = [];
  const mirror = (run) => ({
    commands: ({ stream }) => [{ type: 'mirror', target: 'mirror', data: stream.revision }],
    handlers: { mirror: { run } },
  });
  const first = await open({ observers: [mirror(never)] });
  await Promise.all([first.say('a', 'note'), first.say('a', 'note')]);
  await first.close();
  const second = await open({ observers: [mirror((revision) => (seen.push(revision), revision > 1 && never()))] });
  await time.pass(0);
  await second.close();
  await open();
  await time.pass(0);
  expect([seen, await disk.pending()]).toEqual([[1, 2], []]);
  expect(errors).toEqual(['"mirror" for a: Nothing handles it any more.']);
});

test('closing aborts a handler, and does not give up for it', async () => {
  const { open, disk, time, notes } = rig();
  let signal;
  const run = (_, delivery) => new Promise((_, reject) => (signal = delivery.signal).addEventListener('abort', reject));
  const engine = await open({ print: { run, retries: 0, giveUp } });
  await engine.say('a', 'print');
  await engine.close();
  await time.pass(MINUTE);
  expect([signal.aborted, await notes('a'), (await disk.pending()).length]).toEqual([true, [], 1]);
});
