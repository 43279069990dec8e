import pg from 'pg';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openPostgresStore } from '../../adapters/sql/postgres.ts';
import { WRITE_LOCK } from '../../adapters/sql/postgres-dialect.ts';
import { ask, noPostgres, startPostgres } from '../../adapters/sql/testing/postgres.ts';
import { commitOf } from './testing/commits.ts';
import { storeSuite } from './testing/suite.ts';

describe.skipIf(noPostgres)('on PostgreSQL', () => {
  let server;
  let url;
  beforeAll(async () => {
    server = await startPostgres();
    url = await server.newDatabase();
  });
  afterAll(() => server.stop());

  const emptied = () => ask(url, 'drop schema if exists pawl cascade');
  async function opened() {
    const store = await openPostgresStore(url);
    onTestFinished(() => store.close());
    return store;
  }

  describe('the store suite', () => storeSuite(() => emptied().then(() => () => openPostgresStore(url))));

  test('commits that arrive together share one transaction', async () => {
    await emptied();
    const store = await opened();
    await Promise.all(Array.from({ length: 64 }, (_, n) => store.commit(commitOf(`s${n}`, 1))));
    expect(await ask(url, 'select count(*)::int from pawl.streams group by xmin::text')).toEqual([{ count: 64 }]);
  });

  test('of the processes that create the store and write the same streams at once, one wins each', async () => {
    await emptied();
    const stores = await Promise.all([opened(), opened(), opened()]);
    const ids = ['a', 'b', 'c'];
    const outcomes = await Promise.all(
      stores.flatMap((store, n) => (n % 2 ? ids : ids.toReversed()).map((id) => store.commit(commitOf(id, 1)))),
    );
    expect(outcomes.filter((outcome) => outcome === 'committed')).toHaveLength(3);
  });

  test('an outage is named, a write that it cuts off is not called a failure, and the store comes back', async () => {
    await emptied();
    const store = await opened();
    await store.commit(commitOf('a', 1));
    const blocker = new pg.Client(url).on('error', () => {});
    await blocker.connect();
    await blocker.query(`select pg_advisory_lock(${WRITE_LOCK})`);
    const cutOff = Promise.allSettled([store.commit(commitOf('a', 2)), store.commit(commitOf('b', 1))]);
    await expect.poll(() => ask(url, 'select from pg_locks where not granted')).toHaveLength(1);
    await server.crash();
    const unknown = { reason: { code: 'store-outcome-unknown' } };
    expect(await cutOff).toMatchObject([unknown, unknown]);
    await expect(store.commit(commitOf('a', 2))).rejects.toMatchObject({ code: 'store-unavailable' });
    await expect(store.load('a')).rejects.toMatchObject({ code: 'store-unavailable' });
    await server.start();
    expect(await store.commit(commitOf('a', 2))).toBe('committed');
  });

  test.each([
    ['update pawl.version set number = 999', 'store-too-new'],
    ['drop table pawl.version', 'store-damaged'],
  ])('after "%s" it is refused as %s, without its password', async (spoil, code) => {
    await emptied();
    await opened();
    await ask(url, spoil);
    const error = await openPostgresStore(`${url.replace('@', ':hunter2@')}&password=hunter2`).catch((error) => error);
    expect(error).toMatchObject({ code, message: expect.stringContaining('postgres://pawl@localhost/pawl1 ') });
    expect(error.message).not.toContain('hunter2');
  });
});

test('a password that breaks its URL is not shown, even in part', async () => {
  const error = await openPostgresStore('postgres://localhost:1234/5@localhost/db').catch((error) => error);
  expect(error.message).toMatch(/^The store is not a URL\D+$/);
});
