import { expect, test } from 'vitest';
import { rig } from './testing/rig.ts';

const HOUR = 3_600_000;
/** So that the sweep cannot make up for a timer that was lost. */
const unswept = { sweepMs: 1000 * HOUR };

test('a deadline rings once, on time, as the clock', async () => {
  const { open, disk, time } = rig();
  const engine = await open(unswept);
  const start = time.now;
  await engine.say('late', 'remind', { dueAt: start + HOUR });
  await engine.say('soon', 'remind', { dueAt: start + 7 });
  await time.pass(2 * HOUR);
  const rings = async (id) => (await disk.history(id, { after: 1, limit: 9 })).map(({ event }) => event);
  expect(await rings('soon')).toEqual([{ type: 'ring', actor: 'clock', at: start + 7 }]);
  expect(await rings('late')).toEqual([{ type: 'ring', actor: 'clock', at: start + HOUR }]);
});

test('a deadline that was put off does not ring early, even if another process put it off', async () => {
  const { open, time, notes } = rig();
  const [engine, other] = [await open(unswept), await open(unswept)];
  await engine.say('a', 'remind', { dueAt: time.now + 10 });
  await other.say('a', 'remind', { dueAt: time.now + 20 });
  await other.close();
  await time.pass(19);
  expect(await notes('a')).toEqual([]);
  await time.pass(1);
  expect(await notes('a')).toEqual(['rang']);
});

test('a deadline that fell while no engine ran rings at the next start', async () => {
  const { open, time, notes } = rig();
  const engine = await open();
  await engine.say('a', 'remind', { dueAt: time.now + 10 });
  await engine.close();
  await time.pass(HOUR);
  expect(await notes('a')).toEqual([]);
  await open();
  await time.pass(0);
  expect(await notes('a')).toEqual(['rang']);
});

test('a clock that jumps forwards is noticed within 30 s, and one that jumps back rings nothing early', async () => {
  const { open, time, notes } = rig();
  const engine = await open(unswept);
  await engine.say('a', 'remind', { dueAt: time.now + 1000 });
  await time.pass(0);
  time.jump(-HOUR);
  await time.pass(HOUR / 2);
  expect(await notes('a')).toEqual([]);
  time.jump(HOUR);
  await time.pass(30_000);
  expect(await notes('a')).toEqual(['rang']);
});

test('a deadline that its own event leaves due rings once a sweep, and does not spin', async () => {
  const { open, time, notes } = rig();
  const engine = await open();
  await engine.say('a', 'note', { text: 'stubborn' });
  await engine.say('a', 'remind', { dueAt: time.now });
  await time.pass(60_000);
  expect(await notes('a')).toEqual(['stubborn', 'rang', 'rang', 'rang']);
});

test('a deadline outlasts a store that is down when it falls', async () => {
  const { open, disk, time, notes } = rig();
  let down = false;
  const commit = (what) => (down ? Promise.reject(new Error('Down.')) : disk.commit(what));
  const engine = await open({ ...unswept, store: { commit } });
  await engine.say('a', 'remind', { dueAt: time.now + 10 });
  down = true;
  await time.pass(HOUR);
  down = false;
  await time.pass(5000);
  expect(await notes('a')).toEqual(['rang']);
});

test('a slow sweep does not put off a deadline that was brought forward meanwhile', async () => {
  const { open, disk, time, notes } = rig();
  const timers = async () => (await Promise.all([disk.timers(), time.elapsed > 0 && time.sleep(2000)]))[0];
  const engine = await open({ store: { timers } });
  await engine.say('a', 'remind', { dueAt: time.now + HOUR });
  await time.pass(31_000);
  await engine.say('a', 'remind', { dueAt: time.now + 5000 });
  await time.pass(5000);
  expect(await notes('a')).toEqual(['rang']);
});
