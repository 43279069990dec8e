import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { columnTitles } from '../../adapters/kanboard/project.ts';
import { calling, startRelay } from '../../adapters/kanboard/testing/relay.ts';
import { noKanboard, startKanboard } from '../../adapters/kanboard/testing/server.ts';
import { rig } from './testing/storage.ts';

describe.skipIf(noKanboard)('with Kanboard', () => {
  let server;
  beforeAll(async () => void (server = await startKanboard()));
  afterAll(() => server.stop());

  async function setUp(store) {
    const relay = await startRelay(server.url);
    onTestFinished(relay.close);
    const options = server.newProject();
    const it = await rig(store, { ...options, url: relay.url });
    const tasks = () => server.tasks(options.project);
    return { it, relay, tasks, card: async (id = 'a') => (await tasks()).find(({ reference }) => reference === id) };
  }

  const markers = ({ comments }) => comments.map((text) => text.split('\n')[0]);
  const upTo = ({ id, revision }) => Array.from({ length: revision }, (_, n) => `pawl:${id}:${n + 1}`);
  const resolve = { type: 'resolve', artifact: 'by hand' };

  describe.each(['sqlite', 'kanboard'])('and store: %s', (store) => {
    test('a filing writes every field, each revision gets one comment, and resolving closes the task', async () => {
      const { it, tasks, card } = await setUp(store);
      await it.file('a', { description: '![x](http://example.com/x)\n```\n# more' });
      await it.settled();
      const filed = await card();
      expect(filed).toMatchObject({
        column_name: 'Filed',
        closed: false,
        description: expect.stringMatching(/^```\n!/),
      });
      expect(filed.description.match(/^```/gm)).toHaveLength(2);
      expect(filed.metadata).toMatchObject({ pawl_priority: 'P1', pawl_revision: '1', pawl_thread: '', pawl_exit: '' });

      await it.restart();
      await it.send('a', resolve);
      await it.settled();
      const [done, ...others] = await tasks();
      expect(done).toMatchObject({ column_name: 'Resolved', closed: true, metadata: { pawl_resolved_by: 'by hand' } });
      expect([markers(done), others]).toEqual([['pawl:a:1', 'pawl:a:2'], []]);
      const columns = await server.call('getColumns', { project_id: done.project_id });
      expect(columns.map(({ title }) => title)).toEqual(columnTitles);
    });

    test('a drag becomes the action that the table offers, or is put back with the reason', async () => {
      const { it, card } = await setUp(store);
      await it.file('a');
      await it.settled();
      await server.drag(await card(), 'Resolved');
      await expect.poll(async () => (await card()).comments[1]).toMatch(/put this card back[^]*pawl do a resolve/);
      await server.call('closeTask', { task_id: (await card()).id });
      await expect.poll(async () => (await card()).comments).toHaveLength(3);
      expect(await card()).toMatchObject({ column_name: 'Filed', closed: false });
      expect((await it.read('a')).revision).toBe(1);

      await server.drag(await card(), 'Running');
      await expect.poll(() => it.launches).toHaveLength(1);
      await it.settled();
      const [, dispatch] = await it.store.history('a', { after: 0, limit: 2 });
      expect(dispatch.event).toMatchObject({ type: 'dispatch', actor: 'board' });
      expect((await card()).column_name).toBe('Dispatching');
    });
  });

  test('the reply to each kind of write can be lost, and nothing is doubled or out of order', async () => {
    const { it, relay, tasks } = await setUp('sqlite');
    const writes = ['createTask', 'saveTaskMetadata', 'moveTaskPosition', 'closeTask', 'createComment'];
    const toLose = new Set(writes);
    relay.after = (calls) => calls.some(({ method }) => toLose.delete(method));
    await it.file('a');
    await it.send('a', resolve);
    await it.settled();
    expect(toLose.size).toBe(0);
    expect((await tasks()).map(markers)).toEqual([['pawl:a:1', 'pawl:a:2']]);
    const made = relay.requests.flat().filter(({ method }) => writes.includes(method));
    const steps = made.map(({ method, params }) => params.values?.pawl_revision ?? method);
    expect(steps.filter((step, n) => step !== steps[n - 1])).toEqual(
      ['createTask', '1', 'createComment', '2', 'moveTaskPosition', '2', 'closeTask', '2', 'createComment'], //
    );
  });

  test('while Kanboard is down work goes on and the lag shows, and it catches up after a restart', async () => {
    const { it, relay, tasks } = await setUp('sqlite');
    relay.down = true;
    await it.file('a');
    await it.send('a', { type: 'dispatch' });
    await expect.poll(() => it.launches).toHaveLength(1);
    const item = await it.read('a');
    await expect
      .poll(() => it.cards.board.status())
      .toEqual({
        role: 'board',
        lag: item.revision,
        since: expect.any(Number),
        problem: expect.stringMatching(/reached/),
      });

    await it.restart();
    relay.down = false;
    await expect.poll(() => it.cards.board.status()).toEqual({ role: 'board', lag: 0, since: null, problem: null });
    expect((await tasks()).map(markers)).toEqual([upTo(item)]);
  });

  test('a card that is out of date is brought up to date, and its column asks for nothing', async () => {
    const { it, card } = await setUp('sqlite');
    await it.file('a');
    await it.settled();
    await it.restart(async () => server.drag(await card(), 'Running'), { kanboard: undefined });
    await it.send('a', { type: 'archive' });
    await it.file('earlier');
    await it.restart();
    await expect.poll(async () => markers(await card())).toEqual(['pawl:a:1', 'pawl:a:2']);
    await expect.poll(() => card('earlier')).toMatchObject({ column_name: 'Filed' });
    expect([(await card()).column_name, it.launches]).toEqual(['Filed', []]);
  });

  test('a drag that a revision overtakes is answered, and not acted on', async () => {
    const { it, relay, card } = await setUp('sqlite');
    await it.file('a');
    await it.settled();
    relay.down = true;
    await server.drag(await card(), 'Running');
    await it.send('a', { type: 'archive' });
    relay.down = false;
    await it.settled();
    expect((await card()).comments[1]).toContain('nothing was done about the move');
    expect([(await card()).column_name, it.launches]).toEqual(['Filed', []]);
  });

  test("a drag waits while reads fail, and people's own tasks and edits are left alone", async () => {
    const { it, relay, card, tasks } = await setUp('sqlite');
    await it.file('a', { kind: 'intent' });
    await it.settled();
    const { id, project_id } = await card();
    await server.call('createTask', { project_id, title: 'Lunch' });
    await it.send('a', { type: 'edit', title: 'Reworded' });
    await expect.poll(async () => (await card()).title).toBe('Reworded');
    await it.settled();
    await server.call('updateTask', { id, title: 'Their title' });

    let failed = 0;
    relay.after = (calls) => calling(calls, 'getAllComments') && ++failed;
    await server.drag(await card(), 'Running');
    await expect.poll(() => failed).toBeGreaterThan(3);
    expect((await it.read('a')).snapshot.state).toBe('planned');
    relay.after = () => false;
    await expect.poll(() => it.launches).toHaveLength(1);
    await it.settled();
    expect(await tasks()).toMatchObject([{ title: 'Their title' }, { title: 'Lunch', comments: [] }]);
  });

  describe('a record that is not whole', () => {
    const remove = ({ id }, name) => server.call('removeTaskMetadata', { task_id: id, name });
    const gaps = async (it) => (await it.read('a')).snapshot.context.gaps.map(({ name }) => name);

    test('has named gaps that block dispatch until it is repaired', async () => {
      const { it, card } = await setUp('kanboard');
      await it.file('a');
      await it.settled();
      await it.restart(async () => {
        const task = await card();
        await remove(task, 'pawl_permission');
        await remove(task, 'pawl_event_1_0');
        await server.call('saveTaskMetadata', { task_id: task.id, values: { pawl_priority: 'P9' } });
      });
      await it.send('a', { type: 'archive' });
      expect(await gaps(it)).toEqual(['brief', 'permission', 'history', 'priority']);
      expect(await it.send('a', { type: 'dispatch' })).toMatchObject({ refusal: 'noGaps' });
      expect((await card()).metadata.pawl_priority).toBe('P9');

      expect(await it.cards.audit.repairAll()).toEqual({ repaired: ['a'], unrepaired: [] });
      await it.restart();
      expect([await gaps(it), (await card()).metadata.pawl_priority]).toEqual([['brief'], 'P1']);
      expect(await it.send('a', { type: 'dispatch' })).toMatchObject({ ok: true });
    });

    test.each([
      ['its record', /record_0/, 'P1'],
      ['every key', /./, null],
    ])('that has lost %s stays listed, with nothing made up', async (_, lost, priority) => {
      const { it, card } = await setUp('kanboard');
      await it.file('a', { description: 'It is broken.' });
      await it.settled();
      await it.restart(async () => {
        const task = await card();
        for (const key of Object.keys(task.metadata)) if (lost.test(key)) await remove(task, key);
      });
      const { streams } = await it.store.list({ attention: true, limit: 9 });
      expect(streams[0].snapshot.context.filing).toMatchObject({ title: 'a', description: 'It is broken.', priority });
      expect(await it.cards.audit.repairAll()).toEqual({ repaired: [], unrepaired: ['a'] });
      expect(await gaps(it)).toEqual(['record']);
      expect(await it.send('a', { type: 'dispatch' })).toMatchObject({ refusal: 'noGaps' });
    });
  });
});
