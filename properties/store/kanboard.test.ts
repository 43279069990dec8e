import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Kanboard } from '../../adapters/kanboard/kanboard.ts';
import { KanboardStore } from '../../adapters/kanboard/store.ts';
import { calling, startRelay } from '../../adapters/kanboard/testing/relay.ts';
import { noKanboard, noPostgres, startKanboard } from '../../adapters/kanboard/testing/server.ts';
import { openSqliteStore } from '../../adapters/sql/sqlite.ts';
import { commitOf } from './testing/commits.ts';
import { storeSuite } from './testing/suite.ts';

/** Some streams get a task, and the rest share the project's metadata. */
const format = {
  cardOf: ({ id, revision }) =>
    /^(a|s\d)$/.test(id)
      ? { id, title: id, description: '', column: 'Filed', closed: false, fields: { id, revision: String(revision) } }
      : null,
  gapsOf: () => [],
  withGaps: (found, gaps) => (gaps.length > 0 ? expect.unreachable(`gaps: ${gaps}`) : found),
};

async function open(options, lapseMs = 320) {
  const index = await openSqliteStore(':memory:');
  return KanboardStore.open({ kanboard: new Kanboard(options), index, format, lapseMs });
}

async function opened(options, lapseMs) {
  const store = await open(options, lapseMs);
  onTestFinished(() => store.close());
  return store;
}

function serving(database) {
  const server = {};
  beforeAll(async () => void Object.assign(server, await startKanboard(database)));
  afterAll(() => server.stop());
  return server;
}

function suiteOn(server) {
  const place = () => {
    const options = server.newProject();
    return () => open(options, 1000);
  };
  storeSuite(place, { steps: 30 });
}

describe.skipIf(noPostgres)('the store suite on Kanboard on PostgreSQL', () => suiteOn(serving('postgres')));

describe.skipIf(noKanboard)('Kanboard on SQLite', () => {
  const server = serving('sqlite');
  describe('the store suite', () => suiteOn(server));

  async function relayed() {
    const relay = await startRelay(server.url);
    onTestFinished(relay.close);
    const direct = server.newProject();
    return { relay, direct, store: await opened({ ...direct, url: relay.url }) };
  }

  test('a commit is one save, and those that arrive together share a request', async () => {
    const { relay, store } = await relayed();
    await Promise.all(['s1', 's2', 's3'].map((id) => store.commit(commitOf(id, 1))));
    const saves = relay.requests.map((calls) => calls.filter(({ method }) => method === 'saveTaskMetadata').length);
    expect(saves.filter(Boolean)).toEqual([3]);
  });

  test.each(['createTask', 'saveTaskMetadata'])('a lost reply to %s makes no second task', async (method) => {
    const { relay, direct, store } = await relayed();
    let losses = 1;
    relay.after = (calls) => calling(calls, method) && losses-- > 0;
    expect(await store.commit(commitOf('a', 1))).toBe('committed');
    expect(losses).toBeLessThan(1);
    expect(await server.tasks(direct.project)).toMatchObject([{ reference: 'a', metadata: { pawl_revision: '1' } }]);
  });

  test.each([
    ['a', 1],
    ['a', 2],
    ['desk', 1],
  ])('a commit to %s at revision %i that was saved but reported as failed is taken back', async (id, revision) => {
    const { relay, direct, store } = await relayed();
    if (revision === 2) await store.commit(commitOf(id, 1));
    relay.after = (calls) => (relay.down ||= JSON.stringify(calls).includes('record_0'));
    await expect(store.commit(commitOf(id, revision))).rejects.toMatchObject({ code: 'store-unavailable' });
    expect((await store.load(id))?.stream.revision ?? 0).toBe(revision - 1);
    Object.assign(relay, { down: false, after: () => false });
    await store.close();

    const next = await opened(direct);
    expect(await next.commit(commitOf(id, revision))).toBe('committed');
    expect(await server.tasks(direct.project)).toHaveLength(id === 'a' ? 1 : 0);
  });

  test('a live holder keeps a second writer out', async () => {
    const options = server.newProject();
    const holder = await opened(options);
    await expect(open(options, 20_000)).rejects.toMatchObject({ code: 'store-in-use' });
    expect(await holder.commit(commitOf('a', 1))).toBe('committed');
  });

  test('of writers that start together, only one can commit', async () => {
    const options = server.newProject();
    await (await open(options)).close();
    const write = async () => (await opened(options, 8000)).commit(commitOf('a', 1));
    const results = await Promise.allSettled([write(), write(), write()]);
    expect(results.filter(({ value }) => value === 'committed')).toHaveLength(1);
    expect(results.filter(({ reason }) => reason?.code === 'store-in-use')).toHaveLength(2);
  });

  test('a holder that was cut off until its lease lapsed writes nothing more', async () => {
    const { relay, direct, store } = await relayed();
    await store.commit(commitOf('a', 1));
    relay.down = true;
    let heir;
    // A renewal that was already under way shows life once more.
    await expect.poll(async () => (heir = await opened(direct))).toBeDefined();
    await heir.commit(commitOf('a', 2, { state: 'inherited' }));
    relay.down = false;
    await expect(store.commit(commitOf('a', 2))).rejects.toMatchObject({ code: 'store-in-use' });
    await expect(store.list({ limit: 1 })).rejects.toMatchObject({ code: 'store-in-use' });
    await heir.close();
    expect((await (await opened(direct)).load('a')).stream.snapshot.state).toBe('inherited');
  });

  test("a deleted task is written again whole, and a person's task that got its number is left alone", async () => {
    const options = server.newProject();
    const store = await open(options);
    await store.commit(commitOf('a', 1));
    const [{ id, project_id }] = await server.tasks(options.project);
    await server.call('removeTask', { task_id: id });
    expect(await server.call('createTask', { project_id, title: 'Lunch' })).toBe(id);
    await store.commit(commitOf('a', 2));
    await store.close();
    expect((await server.tasks(options.project))[0].metadata).toEqual({});
    const history = await (await opened(options)).history('a', { after: 0, limit: 9 });
    expect(history).toEqual([commitOf('a', 1).entry, commitOf('a', 2).entry]);
  });

  test('a task that is deleted after its last commit is written again before the store closes', async () => {
    const options = server.newProject();
    const store = await open(options);
    await store.commit(commitOf('a', 1));
    await server.call('removeTask', { task_id: (await server.tasks(options.project))[0].id });
    await store.close();
    expect(await (await opened(options)).history('a', { after: 0, limit: 9 })).toEqual([commitOf('a', 1).entry]);
  });

  test.each([
    ['store-damaged', (key) => ({ [key]: 'spoilt' })],
    ['store-too-new', () => ({ pawl_version: '2' })],
  ])('a project that cannot be read is refused as %s', async (code, spoil) => {
    const options = server.newProject();
    const store = await open(options);
    await store.commit(commitOf('desk', 1));
    await store.close();
    const { id: project_id } = await server.call('getProjectByIdentifier', { identifier: options.project });
    const key = Object.keys(await server.call('getProjectMetadata', { project_id })).find((key) =>
      /record_0/.test(key),
    );
    await server.call('saveProjectMetadata', { project_id, values: spoil(key) });
    await expect(open(options)).rejects.toMatchObject({ code });
  });

  test('a wrong token is named, and not repeated', async () => {
    const refused = open({ ...server.newProject(), token: 'wrong' });
    await expect(refused).rejects.toMatchObject({
      code: 'store-unavailable',
      message: 'Kanboard refused the API token.',
    });
  });
});
