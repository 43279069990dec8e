// Stores made by each released version, which every later one must open. Never change one that has shipped.
// To make this version's: `npm run build && KEEP_STORE=1 npx vitest run --config .config/vitest.config.ts versions`.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { layoutOf } from '../../adapters/config/home.ts';
import { readBundle, refOf, writeBundle } from '../../adapters/git/index.ts';
import { git } from '../../adapters/git/testing/project.ts';
import { version } from '../../package.json';
import { world } from './testing/world.ts';

const kept = join(import.meta.dirname, 'testing/stores');
const settings = { trust: undefined };

async function census(pawl) {
  const lists = await Promise.all([false, true].map((archived) => pawl.get(`/items?archived=${archived}`)));
  return Promise.all(
    lists
      .flatMap(({ items }) => items)
      .map(async ({ id }) => {
        const [item, { history }] = await Promise.all([pawl.item(id), pawl.get(`/items/${id}/history`)]);
        const { kind, title, state, reason, attempts, deployedCommit } = item;
        return { id, kind, title, state, reason, deployedCommit, attempts: attempts.length, events: history.length };
      }),
  );
}

async function fill(pawl) {
  const reach = async (title, script, where) => (await pawl.until(await pawl.file(script, { title }), where)).id;
  const deployed = await reach('Deployed', '', 'approved');
  await pawl.act(deployed, 'release');
  await pawl.until(deployed, 'resolved');
  await reach('Approved', '', 'approved');
  await reach('Rejected', 'reviewer: reject Unclear', 'review-rejected');
  await reach('Unreviewed', 'reviewer: echo Fine', 'review-failed');
  await reach('Asked', 'builder: ask Which', 'needs-input');
  await reach('Crashed', 'builder: exit 1', 'invalid-result');
  await pawl.act(await reach('Archived', 'builder: result already-satisfied Fine', 'resolved'), 'archive');
  await pawl.act(await reach('Cancelled', 'builder: ask Which', 'needs-input'), 'cancel');
  await pawl.act(await reach('Paused', '', 'approved'), 'pause');
  await pawl.post('/intents', { requestId: 'idea', title: 'An idea', description: 'Not started.' });
  await expect.poll(() => pawl.hub.engine.backlog()).toBe(0);
}

if (process.env.KEEP_STORE) {
  test(`keeps a store of version ${version}`, async () => {
    const pawl = await world(settings);
    await fill(pawl);
    const folder = join(kept, version);
    const known = { tip: git(pawl.repo.origin, 'rev-parse', 'main'), items: await census(pawl) };
    await pawl.stop();
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(join(folder, 'known.json'), `${JSON.stringify(known, null, 2)}\n`);
    new Database(layoutOf(pawl.home).store).exec(`vacuum into '${join(folder, 'pawl.db')}'`).close();
    await writeBundle(pawl.repo.clone, join(folder, 'commits.bundle'));
  });
}

test('a store of each version opens whole, and its work can be finished', async () => {
  const versions = fs.readdirSync(kept);
  expect(versions).not.toEqual([]);
  for (const folder of versions.map((name) => join(kept, name))) {
    const { tip, items } = JSON.parse(fs.readFileSync(join(folder, 'known.json'), 'utf8'));
    const pawl = await world(settings, { start: false });
    const { store } = layoutOf(pawl.home);
    fs.mkdirSync(dirname(store), { recursive: true });
    fs.copyFileSync(join(folder, 'pawl.db'), store);
    await readBundle(pawl.repo.clone, join(folder, 'commits.bundle'));
    git(pawl.repo.origin, 'fetch', join(folder, 'commits.bundle'), `+${refOf(tip)}:refs/heads/main`);
    await pawl.start();
    expect(await census(pawl)).toEqual(items);

    const { id } = items.find(({ title }) => title === 'Approved');
    await pawl.act(id, 'release');
    expect((await pawl.until(id, 'resolved')).deployedCommit).toBe(pawl.live());
    expect(pawl.failures).toEqual([]);
  }
});
