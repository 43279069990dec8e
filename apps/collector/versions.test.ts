// Stores made by each released version, which every later one must open. Never change one that has shipped.
// To make this version's: `npm run build && KEEP_STORE=1 npx vitest run --config .config/vitest.config.ts versions`.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { layoutOf } from '../../adapters/config/home.ts';
import { readBundle, refOf } from '../../adapters/git/index.ts';
import { git } from '../../adapters/git/testing/project.ts';
import { version } from '../../package.json';
import { census, finish, fire, keepStore, keptWorld } from './testing/keep.ts';

const kept = join(import.meta.dirname, 'testing/stores');

async function reopen(folder, tip) {
  const pawl = await keptWorld();
  const { store } = layoutOf(pawl.home);
  fs.mkdirSync(dirname(store), { recursive: true });
  fs.writeFileSync(store, gunzipSync(fs.readFileSync(join(folder, 'pawl.db.gz'))));
  await readBundle(pawl.repo.clone, join(folder, 'commits.bundle'));
  git(pawl.repo.origin, 'fetch', join(folder, 'commits.bundle'), `+${refOf(tip)}:refs/heads/main`);
  await pawl.start();
  return pawl;
}

/** The undelivered push and letter, the lost runner and the deadlines. Gives the items that they have moved. */
async function expectTakenUp(pawl, { landing, answered, running, unanswered, watched }) {
  expect((await pawl.until(landing, 'resolved')).deployedCommit).toBe(pawl.live());
  await pawl.until(running, 'interrupted');
  for (const id of [answered, unanswered]) await pawl.until(id, ({ state }) => state === 'approved');
  await pawl.until(watched, 'resolved');
  await expect.poll(async () => (await pawl.get('/state')).monitors[0].liveness).toBe('silent');
  expect([pawl.launches(landing), pawl.launches(running)]).toEqual([[], []]);

  const moved = [landing, answered, running, unanswered, watched];
  const [{ items: questions }, signal] = [await pawl.get('/items?kind=question'), await pawl.get('/signals/11')];
  return [...moved, signal.id, ...questions.filter(({ links }) => moved.includes(links[0])).map(({ id }) => id)];
}

async function expectToGoOn(pawl, { approved, family, pausedRun, blockedRun }) {
  expect((await finish(pawl, approved)).deployedCommit).toBe(pawl.live());

  const [asking] = (await pawl.get(`/items?parent=${family}&attention=true`)).items;
  await pawl.act(asking.id, 'answer', { text: 'That one.' });
  await pawl.until(family, 'resolved');

  await pawl.act(pausedRun, 'approve');
  await finish(pawl, (await pawl.item(blockedRun)).run.incident);
  for (const id of [pausedRun, blockedRun]) await pawl.until(id, 'succeeded');

  expect([await fire(pawl, '10'), await fire(pawl, '10', new Date().toISOString())]).toEqual([
    { stored: 0 },
    { stored: 1 },
  ]);
  expect(await pawl.get('/signals/10')).toMatchObject({ state: 'ignored', count: 2 });
  const { classes } = (await pawl.get('/state')).ladder;
  expect(classes).toContainEqual(expect.objectContaining({ name: 'production-remediation', rung: 2 }));
}

if (process.env.KEEP_STORE) test(`keeps a store of version ${version}`, () => keepStore(join(kept, version)));

test('a store of each version opens whole, and its work goes on', async () => {
  const versions = fs.readdirSync(kept);
  expect(versions).not.toEqual([]);
  for (const folder of versions.map((name) => join(kept, name))) {
    const { tip, ids, items } = JSON.parse(fs.readFileSync(join(folder, 'known.json'), 'utf8'));
    const pawl = await reopen(folder, tip);
    const moved = await expectTakenUp(pawl, ids);
    const unmoved = (all) => all.map((item) => (moved.includes(item.id) ? [item.id, item.title] : item));
    expect(unmoved(await census(pawl))).toEqual(unmoved(items));
    await expectToGoOn(pawl, ids);
    expect(pawl.failures).toEqual([]);
  }
});
