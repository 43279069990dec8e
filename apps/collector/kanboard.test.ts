// The main job on a real Kanboard, with real processes to kill.
import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { calling, startRelay } from '../../adapters/kanboard/testing/relay.ts';
import { noKanboard, noPostgres, startKanboard } from '../../adapters/kanboard/testing/server.ts';
import { bin, world } from './testing/world.ts';

function serving(database) {
  const server = {};
  beforeAll(async () => void Object.assign(server, await startKanboard(database)));
  afterAll(() => server.stop());
  return server;
}

async function setUp(server, settings, options) {
  const relay = await startRelay(server.url);
  onTestFinished(relay.close);
  const { project, token } = server.newProject();
  const kanboard = { url: relay.url, tokenFile: './kanboard.token', project, poll: '200ms' };
  const pawl = await world(
    { kanboard, briefs: { builder: './builder.md' }, ...settings },
    { beside: { 'kanboard.token': token, 'builder.md': 'Be brief.' }, ...options },
  );
  const cli = (...words) =>
    new Promise((resolve) => {
      execFile(process.execPath, [bin, ...words], { cwd: pawl.root }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  return { pawl, relay, cli, tasks: () => server.tasks(project) };
}

/** One task, closed, with one comment for each revision, and the reviewed commit live after one launch of each role. */
async function expectFinished({ pawl, tasks }, id) {
  const { revision, reviewedCommit } = await pawl.until(id, 'resolved');
  await expect.poll(async () => (await pawl.get('/state')).kanboard).toMatchObject({ lag: 0, problem: null });
  const [task, ...others] = await tasks();
  expect([task.reference, task.column_name, task.closed, others]).toEqual([id, 'Resolved', true, []]);
  expect(task.comments.map((text) => text.split('\n')[0])).toEqual(
    Array.from({ length: revision }, (_, n) => `pawl:${id}:${n + 1}`),
  );
  expect(task.metadata).toMatchObject({ pawl_resolution: 'deployed', pawl_resolved_by: reviewedCommit });
  const { sha256 } = await pawl.get(`/items/${id}/attempts/${task.metadata.pawl_brief_attempt}/brief`);
  expect(task.metadata).toMatchObject({ pawl_brief_sha256: sha256, pawl_brief_source: 'built-in + builder.md' });
  expect([pawl.launches(), pawl.deploys()]).toEqual([['builder', 'reviewer'], [reviewedCommit]]);
}

describe.skipIf(noKanboard)('on Kanboard', () => {
  const server = serving('sqlite');

  test.each(['sqlite', 'kanboard'])('with store: %s, the job survives both being killed mid-write', async (store) => {
    const here = await setUp(server, { store }, { spawned: true });
    const { pawl, relay } = here;
    const id = await pawl.file('builder: await go; change');

    // Kanboard has saved the builder's result, and the collector never hears so.
    const killed = new Promise((resolve) => {
      relay.after = (calls) => {
        if (!calls.some(({ params }) => params.values?.pawl_exit)) return false;
        relay.after = () => false;
        resolve(Promise.all([pawl.stop('SIGKILL'), server.kill()]));
        return true;
      };
    });
    pawl.mark('go');
    await killed;
    await server.start();
    await pawl.start();
    await expectFinished(here, id);
  });

  test('as the store, an outage is a named 503, and the request can be repeated', async () => {
    const here = await setUp(server, { store: 'kanboard' });
    const { pawl, relay } = here;
    const request = { requestId: 'r1', title: 'Mend it', description: '', type: 'bug' };
    relay.after = (calls) => (relay.down ||= calling(calls, 'saveTaskMetadata'));
    expect(await pawl.request('POST', '/incidents', request)).toMatchObject({
      status: 503,
      body: { code: 'store-unavailable', detail: expect.stringContaining('Kanboard') },
    });
    expect((await pawl.get('/items')).items).toEqual([]);
    Object.assign(relay, { down: false, after: () => false });
    await expectFinished(here, (await pawl.post('/incidents', request)).incident.id);
  });

  test('doctor says whether Kanboard accepts the token, and creates nothing', async () => {
    const { pawl, cli, relay } = await setUp(server, { deploy: undefined }, { start: false });
    expect((await cli('doctor')).stdout).toMatch(/Kanboard \S+ accepts the token.*will be created/);
    expect(calling(relay.requests.flat(), 'createProject')).toBe(false);
    writeFileSync(join(pawl.root, 'kanboard.token'), 'wrong');
    expect(await cli('doctor')).toMatchObject({ code: 1, stdout: expect.stringContaining('refused the API token') });
  });

  test('the CLI checks a history file whole, imports it once, and finds it again', async () => {
    const { pawl, cli, tasks } = await setUp(server, {});
    const file = join(pawl.root, 'history.jsonl');
    copyFileSync(join(import.meta.dirname, '../../adapters/history/fixtures/history.jsonl'), file);
    const run = (...flags) => cli('import', file, '--manifest', 'history.json', '--json', ...flags);
    const counts = async (...flags) => Object.values(JSON.parse((await run(...flags)).stdout));

    expect((await cli('import', file, '--write-manifest', file)).code).toBe(1);
    await run('--write-manifest');
    expect([await counts('--dry-run'), await tasks()]).toEqual([[3, 0, 0, 0], []]);
    expect(await run()).toMatchObject({ code: 0, stderr: '3 of 3 rows\n' });
    expect(await counts()).toEqual([0, 0, 3, 0]);
    expect((await cli('search', 'coupon')).stdout).toContain('H-1');
    expect((await cli('show', 'H-2')).stdout).toMatch(/never dispatches[^]*retrospectives\.md[^]*Repeat of +H-3/);

    writeFileSync(file, readFileSync(file, 'utf8').replace('Again.', 'Twice.'));
    expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining('SHA-256') });
    await run('--write-manifest');
    expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining('line 2: H-2: The row has changed') });

    await server.call('removeTaskMetadata', { task_id: (await tasks())[0].id, name: 'pawl_type' });
    expect(await cli('kanboard', 'repair')).toMatchObject({ code: 0, stdout: 'Repaired 1.\n' });
    expect(await tasks()).toMatchObject([{ metadata: { pawl_type: 'bug' } }, {}, {}]);
    expect(pawl.launches()).toEqual([]);
  });
});

describe.skipIf(noPostgres)('on Kanboard on PostgreSQL', () => {
  const server = serving('postgres');

  test('an empty home recovers every record, and work that had not landed is interrupted', async () => {
    const { pawl } = await setUp(server, { store: 'kanboard', trust: undefined });
    const [done, approved] = [await pawl.file('é🦆 '.repeat(3000)), await pawl.file()];
    await pawl.until(done, 'approved');
    await pawl.act(done, 'release');
    const before = await pawl.until(done, 'resolved');
    await pawl.until(approved, 'approved');
    const running = await pawl.file('builder#1: await never');

    await pawl.stop();
    await pawl.endRunners();
    rmSync(pawl.home, { recursive: true });
    await pawl.start();

    expect(await pawl.item(done)).toEqual(before);
    expect(await pawl.item(approved)).toMatchObject({ reason: 'interrupted', reviewedCommit: null });
    await pawl.until(running, 'interrupted');
    await pawl.act(approved, 'retry');
    await pawl.until(approved, 'approved');
  });
});
