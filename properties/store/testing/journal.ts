// What the engine needs of a store.
import { expect, test } from 'vitest';
import { commitOf } from './commits.ts';

/** `at.store` is new for each test, and `at.reopen()` lets go of it and opens it again. */
export function journalSuite(at) {
  const commitAll = (commits) => Promise.all(commits.map((commit) => at.store.commit(commit)));

  test('a commit comes back whole, whatever its text and size', async () => {
    const text = `nul \0 lone \ud800 emoji 🦆 עברית '"\\ %_ \r\n `;
    const context = { text, long: `${'é🦆 '.repeat(9000)}`, empty: '', zero: '0', none: null, deep: [{ a: [1.5] }] };
    const commit = commitOf('a', 1, { context, eventId: 'é/1', effects: [text, null], dueAt: 4e12, listing: { text } });
    expect(await at.store.commit(commit)).toBe('committed');
    await at.reopen();
    expect(await at.store.load('a')).toEqual({ stream: commit.stream, outbox: commit.outbox });
    expect(await at.store.history('a', { after: 0, limit: 9 })).toEqual([commit.entry]);
    expect(await at.store.timers()).toEqual([{ stream: 'a', dueAt: 4e12 }]);
  });

  test('of the writers that read one revision, one wins and the rest leave no trace', async () => {
    for (const revision of [1, 2]) {
      const rivals = [0, 1, 2].map((n) => commitOf('a', revision, { context: n, effects: [n] }));
      const outcomes = await commitAll(rivals);
      expect(outcomes.toSorted((a, b) => a.localeCompare(b))).toEqual(['committed', 'conflict', 'conflict']);
      expect((await at.store.load('a')).stream).toEqual(rivals[outcomes.indexOf('committed')].stream);
    }
    expect(await commitAll([commitOf('a', 4), commitOf('b', 2)])).toEqual(['conflict', 'conflict']);
    expect(await at.store.pending()).toHaveLength(2);
    expect(await at.store.load('b')).toBeUndefined();
  });

  test('an event id counts once in a stream, and duplicate outranks conflict', async () => {
    const withId = (id, revision) => commitOf(id, revision, { eventId: 'e' });
    expect(await commitAll([withId('a', 1), withId('a', 1), withId('A', 1)])).toEqual([
      'committed',
      'duplicate',
      'committed',
    ]);
    await at.reopen();
    expect(await at.store.commit(withId('a', 2))).toBe('duplicate');
    expect([await at.store.hasEvent('a', 'e'), await at.store.hasEvent('a', 'E')]).toEqual([true, false]);
  });

  test('a commit that cannot be stored fails alone, and leaves nothing behind', async () => {
    const broken = commitOf('b', 1, { effects: [1n] });
    const results = await Promise.allSettled(
      [commitOf('a', 1), broken, commitOf('c', 1)].map((c) => at.store.commit(c)),
    );
    expect(results).toMatchObject([{ value: 'committed' }, { reason: { name: 'StoreError' } }, { value: 'committed' }]);
    expect(await at.store.load('b')).toBeUndefined();
    expect(await at.store.commit(commitOf('b', 1))).toBe('committed');
  });

  test('effects stay in order until each is acknowledged', async () => {
    const commits = Array.from({ length: 11 }, (_, n) => commitOf('a', n + 1, { effects: ['x', 'y'] }));
    for (const commit of commits) await at.store.commit(commit);
    const [first, second, ...rest] = commits.flatMap(({ outbox }) => outbox);
    at.store.acknowledge(second);
    at.store.acknowledge(second);
    expect(await at.store.pending()).toEqual([first, ...rest]);
    expect((await at.store.load('a')).outbox).toEqual([first, ...rest]);
    await at.reopen();
    expect(await at.store.pending()).toEqual([first, ...rest]);
    expect(await at.store.history('a', { after: 8, limit: 2 })).toEqual([commits[8].entry, commits[9].entry]);
  });
}
