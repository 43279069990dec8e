// What every store must do.
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { commitOf } from './commits.ts';
import { journalSuite } from './journal.ts';

/** `place` makes somewhere new to keep a store, and gives the function that opens it. */
export function storeSuite(place, { steps = 300 } = {}) {
  let open;
  let store;
  beforeEach(async () => {
    open = await place();
    store = await open();
  });
  afterEach(() => store.close());

  const reopen = async () => {
    await store.close();
    store = await open();
  };
  const ids = async (query = {}) => (await store.list({ limit: 100, ...query })).streams.map(({ id }) => id);
  const commitAll = (commits) => Promise.all(commits.map((commit) => store.commit(commit)));

  journalSuite({
    get store() {
      return store;
    },
    reopen,
  });

  test('a new store is empty', async () => {
    expect(await store.load('a')).toBeUndefined();
    expect(await store.list({ limit: 1 })).toEqual({ streams: [], next: null });
    expect(await Promise.all([store.pending(), store.timers(), store.counts()])).toEqual([[], [], []]);
  });

  test('closing writes the commits that wait, and a closed store refuses by name', async () => {
    const closed = store;
    const outcome = store.commit(commitOf('a', 1));
    await reopen();
    expect(await outcome).toBe('committed');
    expect(await ids()).toEqual(['a']);
    await expect(closed.commit(commitOf('a', 2))).rejects.toMatchObject({ code: 'store-unavailable' });
  });

  test('pages run newest first, and hold still while items are added', async () => {
    const listing = { text: 'same' };
    await commitAll(['a', 'b', 'c', 'd'].map((id) => commitOf(id, 1, { listing })));
    await reopen();
    for (const query of [{ limit: 2 }, { limit: 2, q: 'same' }]) {
      const first = await store.list(query);
      await store.commit(commitOf('later', 1, { listing: { text: 'other' } }));
      const second = await store.list({ ...query, after: first.next });
      expect([...first.streams, ...second.streams].map(({ id }) => id)).toEqual(['d', 'c', 'b', 'a']);
      expect(second.next).toBeNull();
    }
    expect(await ids({ after: 'nonsense' })).toEqual([]);
  });

  test('a search matches the starts of words in any case, and is never syntax', async () => {
    const texts = {
      a: 'Checkout CRASHES on submit',
      b: 'Straße ÉCOLE ΟΔΟΣΤΡΩΜΑ internationalisation',
      c: 'x AND y_z \0 \ud800 עברית',
    };
    await commitAll(Object.entries(texts).map(([id, text]) => commitOf(id, 1, { listing: { text } })));
    const found = {
      'crash CHECK': ['a'],
      'crash école': [],
      rashes: [],
      'STRASSE e\u0301co οδος internationalisat': ['b'],
      '"checkout" (crash*': ['a'],
      'checkout OR x': [],
      and: ['c'],
      y_z: ['c'],
      עבר: ['c'],
      '%': [],
      '\0"': [],
      ' ': ['c', 'b', 'a'],
    };
    for (const [q, expected] of Object.entries(found)) expect(await ids({ q }), q).toEqual(expected);
    await store.commit(commitOf('a', 2, { listing: { text: 'renamed' } }));
    expect([await ids({ q: 'checkout' }), await ids({ q: 'ren' })]).toEqual([[], ['a']]);
  });

  test('an id prefix is plain text', async () => {
    await commitAll(['ab', 'a_', 'a%', 'Ab', 'a🦆', 'b'].map((id) => commitOf(id, 1)));
    expect(await ids({ idPrefix: 'a_' })).toEqual(['a_']);
    expect(await ids({ idPrefix: 'a' })).toEqual(['a🦆', 'a%', 'a_', 'ab']);
  });

  test('after any run of commits, lists, counts and timers agree with a plain model', async () => {
    const fields = {
      kind: fc.constantFrom('incident', 'intent'),
      open: fc.boolean(),
      attention: fc.boolean(),
      archived: fc.boolean(),
      parent: fc.constantFrom('p', 'q'),
    };
    const state = fc.constantFrom('filed', 'running', 'resolved');
    const word = fc.constantFrom('red', 'green');
    const dueAt = fc.option(fc.nat(), { freq: 2 });
    const change = fc.record({ state, dueAt, listing: fc.record({ ...fields, text: word }) });
    const model = new Map();
    for (const [n, options] of fc.sample(fc.tuple(fc.nat(11), change), { seed: 1, numRuns: steps })) {
      const id = `s${n}`;
      const revision = (model.get(id)?.stream.revision ?? 0) + 1;
      model.set(id, commitOf(id, revision, n === 0 ? { ...options, listing: null } : options));
      expect(await store.commit(model.get(id))).toBe('committed');
    }
    await reopen();

    const latest = [...model.values()].reverse();
    const rows = latest.flatMap(({ stream: { id, snapshot }, listing }) =>
      listing ? [{ id, state: snapshot.state, q: listing.text, ...listing }] : [],
    );
    const matching = (query) => rows.filter((row) => Object.entries(query).every(([key, is]) => row[key] === is));
    const queries = fc.record({ ...fields, state, q: word }, { requiredKeys: [] });
    for (const query of fc.sample(queries, { seed: 1, numRuns: 300 })) {
      const two = Object.fromEntries(Object.entries(query).slice(-2));
      for (const asked of [query, two]) expect(await ids(asked)).toEqual(matching(asked).map(({ id }) => id));
    }
    const counts = await store.counts();
    for (const { count, ...group } of counts) expect(matching(group)).toHaveLength(count);
    expect(counts.reduce((sum, { count }) => sum + count, 0)).toBe(rows.length);
    const timers = latest.flatMap(({ stream, dueAt }) => (dueAt === null ? [] : [{ stream: stream.id, dueAt }]));
    expect(new Set(await store.timers())).toEqual(new Set(timers));
  });
}
