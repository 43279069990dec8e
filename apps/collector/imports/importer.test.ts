import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startRelay } from '../../../adapters/kanboard/testing/relay.ts';
import { noKanboard, startKanboard } from '../../../adapters/kanboard/testing/server.ts';
import { rig } from '../testing/storage.ts';
import { census } from './importer.ts';

const fixture = readFileSync(new URL('../../../adapters/history/fixtures/history.jsonl', import.meta.url), 'utf8');
const rows = fixture
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const ids = rows.map(({ id }) => id);
const outcomes = (results) => results.map(({ outcome }) => outcome);

test('a row is kept whole, nothing is invented, and it never dispatches', async () => {
  const it = await rig('sqlite');
  const long = { ...rows[2], id: 'long', complaint_short: '🦆'.repeat(200), extra: { kept: true } };
  await it.import([...rows, long]);
  const [resolved, repeat, , cut] = (await Promise.all([...ids, 'long'].map(it.read))).map(({ snapshot }) => snapshot);
  expect([resolved.state, repeat.state]).toEqual(['resolved', 'filed']);
  expect(resolved.context.filing).toMatchObject({
    type: 'bug',
    priority: null,
    selection: null,
    occurredAt: { date: '2024-03-05', precision: 'day' },
  });
  expect(repeat.context).toMatchObject({
    filing: { type: null, source: { details: { repeatOf: 'H-3', placement: 'default' } } },
    gaps: [{ detail: expect.stringContaining('"process"') }],
  });
  expect(Array.from(cut.context.filing.title)).toHaveLength(160);
  expect(cut.context.filing.source.details.row).toEqual(long);
  expect(await it.send('H-3', { type: 'dispatch' })).toMatchObject({ refusal: 'notHistorical' });
  await it.settled();
  expect(it.launches).toEqual([]);
});

test('the config adds statuses, and splits a category by row', async () => {
  const it = await rig('sqlite');
  const process = ['a', 'b', 'c'].map((id) => ({ ...rows[1], id, resolution_status: ' WontFix' }));
  process[2].category = 'both';
  await expect(it.import([rows[0], ...process])).rejects.toThrow('a: resolution_status " WontFix" is unknown');
  expect(await it.read('H-1')).toBeUndefined();

  const taxonomy = [
    { id: 'people', categories: ['Process', 'both'] },
    { id: 'tools', categories: ['both'], rows: ['b'] },
  ];
  await it.import(process, { taxonomy, statuses: { wontfix: 'resolved' } });
  const items = (await Promise.all(['a', 'b', 'c'].map(it.read))).map(({ snapshot }) => snapshot);
  expect(items.map(({ context }) => context.filing.type)).toEqual(['people', 'tools', null]);
  expect(items[0].state).toBe('resolved');
});

test('a dry run writes nothing, racing imports create once, and a conflict overwrites nothing', async () => {
  const it = await rig('sqlite');
  expect(outcomes(await it.import(rows, { dryRun: true }))).toEqual(['created', 'created', 'created']);
  expect(await census(it, ids)).toHaveLength(3);
  const racing = await Promise.all([it.import([rows[0]]), it.import([rows[0]])]);
  expect(outcomes(racing.flat())).toEqual(['created', 'unchanged']);

  await it.file('H-2');
  const reordered = Object.fromEntries(Object.entries(rows[0]).reverse());
  expect(await it.import([reordered, { ...rows[0], verbatim: 'x' }, rows[1], { ...rows[2], id: 'desk' }])).toEqual([
    { id: 'H-1', outcome: 'unchanged' },
    { id: 'H-1', outcome: 'conflicted', problem: expect.stringMatching(/changed.*: verbatim\./) },
    { id: 'H-2', outcome: 'conflicted', problem: expect.stringContaining('has this id') },
    { id: 'desk', outcome: 'conflicted', problem: expect.stringContaining('itself') },
  ]);
  expect((await it.read('H-1')).revision).toBe(1);
});

describe.skipIf(noKanboard)('with Kanboard', () => {
  let server;
  beforeAll(async () => void (server = await startKanboard()));
  afterAll(() => server.stop());
  const remove = ({ id }, name) => server.call('removeTaskMetadata', { task_id: id, name });

  test.each(['sqlite', 'kanboard'])('and store: %s, a rerun restores its own and leaves the rest', async (store) => {
    const options = server.newProject();
    const relay = await startRelay(server.url);
    onTestFinished(relay.close);
    const it = await rig(store, { ...options, url: relay.url });
    await it.import(rows);
    const [first, second, third] = await server.tasks(options.project);
    expect([first, second]).toMatchObject([
      { reference: 'H-1', column_name: 'Resolved', closed: true },
      { reference: 'H-2', column_name: 'Filed', closed: false },
    ]);
    expect(outcomes(await it.import(rows))).toEqual(['unchanged', 'unchanged', 'unchanged']);

    await it.restart(async () => {
      relay.requests.length = 0;
      await remove(first, 'pawl_occurred_at');
      await server.call('updateTask', { id: first.id, title: 'Their title' });
      await server.call('saveTaskMetadata', { task_id: first.id, values: { pawl_type: 'data', theirs: 'kept' } });
    });
    // At start-up a missing card is restored unasked, so this one goes only after that.
    await expect
      .poll(() => relay.requests.flat().filter(({ method }) => method === 'getProjectById').length)
      .toBeGreaterThan(1);
    await server.call('removeTask', { task_id: second.id });
    for (const reference of ['H-3', 'new']) {
      await server.call('createTask', { project_id: third.project_id, title: 'Theirs', reference });
    }
    const rerun = await it.import([...rows, { ...rows[2], id: 'new' }]);
    expect(outcomes(rerun)).toEqual(['repaired', 'repaired', 'unchanged', 'conflicted']);
    expect(rerun[3].problem).toMatch(/Kanboard task #\d+ already has the reference new/);
    expect(await census(it, ids)).toEqual([{ id: 'H-3', problem: expect.stringContaining('2 Kanboard tasks') }]);
    expect((await server.tasks(options.project))[0]).toMatchObject({
      title: 'Their title',
      metadata: { pawl_occurred_at: '2024-03-05', pawl_type: 'data', theirs: 'kept' },
    });
    expect(outcomes(await it.import(rows))).toEqual(['unchanged', 'unchanged', 'unchanged']);
  });

  test('as the store, a rerun restores a record that could not be read', async () => {
    const options = server.newProject();
    const it = await rig('kanboard', options);
    await it.import([rows[0]]);
    const before = await it.read('H-1');
    await it.restart(async () => remove((await server.tasks(options.project))[0], 'pawl_record_1'));
    expect((await it.read('H-1')).snapshot.context.gaps).toMatchObject([{ name: 'record' }]);
    expect(outcomes(await it.import([rows[0]]))).toEqual(['repaired']);
    await it.restart();
    expect((await it.read('H-1')).snapshot).toEqual(before.snapshot);
  });
});
