import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parseConfig } from '../../../adapters/config/index.ts';
import { refOf, workspaceRef } from '../../../adapters/git/index.ts';
import { git, project, write } from '../../../adapters/git/testing/project.ts';
import { identify } from '../../../adapters/process/index.ts';
import { releaseFacts } from '../../../core/work/release.ts';
import { folderOf } from '../../runner/folder.ts';
import { releases } from './index.ts';

const ticket = 7;

function setUp(deploy = {}) {
  const made = project();
  const settings = {
    repo: made.origin,
    home: './home',
    agents: { script: { kind: 'command', argv: ['true'] } },
    deploy: { argv: ['true'], revision: ['cat', 'live'], settle: '300ms', ...deploy },
  };
  const carry = releases(() => parseConfig(JSON.stringify(settings), join(made.root, 'pawl.yaml')));
  /** Every answer must be one that the table accepts. */
  async function order(name, data, signal = new AbortController().signal) {
    const fact = await carry[name]({ ticket, ...data }, signal);
    if (fact) expect(releaseFacts[fact.type].parse(fact).ticket).toBe(ticket);
    return fact;
  }
  return { ...made, settings, carry, order };
}

describe('integrate and push', () => {
  test('a change on the tip lands as it is, and every replay agrees', async () => {
    const { order, build, tip, carry } = setUp();
    const change = await build({ 'a.txt': 'two\n' });
    for (let round = 0; round < 2; round++) {
      expect(await order('integrate', change)).toEqual({ type: 'integrated', ticket, ...change });
      expect(await order('push', change)).toEqual({ type: 'landed', ticket, commit: change.commit });
    }
    expect(tip()).toBe(change.commit);
    expect((await carry.diff(change)).patch).toContain('-one\n+two\n');
  });

  test('once the branch has moved, only the rebased commit lands', async () => {
    const { order, build, advance, changed, tip } = setUp();
    const change = await build({ 'a.txt': 'two\n' });
    const moved = advance({ 'b.txt': 'x' });
    expect(await order('push', change)).toEqual({ type: 'branch-moved', ticket });
    const [rebased, rival] = await Promise.all([order('integrate', change), order('integrate', change)]);
    expect([rebased.base, changed(rebased), rival]).toEqual([moved, ['M a.txt'], rebased]);
    await order('push', { commit: rebased.commit });
    expect(tip()).toBe(rebased.commit);
  });

  test('the same edit made by someone else leaves nothing to land, and another edit is a conflict', async () => {
    const { order, build, advance } = setUp();
    const change = await build({ 'a.txt': 'two\n' });
    const same = advance({ 'a.txt': 'two\n' });
    expect(await order('integrate', change)).toEqual({ type: 'integrated', ticket, base: same, commit: same });
    advance({ 'a.txt': 'three\n' });
    expect(await order('integrate', change)).toMatchObject({
      type: 'conflicted',
      detail: expect.stringMatching(/in: a.txt$/),
    });
  });

  test('a refusal names the ref that holds the work, and a retry lands that commit', async () => {
    const { order, build, origin, clone, settings } = setUp();
    const change = await build({ 'a.txt': 'two\n' });
    const failed = { type: 'publish-failed', ticket, detail: expect.stringContaining(refOf(change.commit)) };
    write(origin, { 'hooks/pre-receive': '#!/bin/sh\nyes refused | head -n 20000; exit 1\n' }, 0o755);
    expect(await order('push', change)).toEqual(failed);
    expect(git(clone.dir, 'rev-parse', refOf(change.commit))).toBe(change.commit);
    write(origin, { 'hooks/pre-receive': null });
    expect(await order('push', change)).toMatchObject({ type: 'landed' });
    settings.branch = 'absent';
    expect(await order('integrate', change)).toEqual(failed);
  });

  test('an outage is thrown, so that it is tried again', async () => {
    const { order, build, settings } = setUp();
    const change = await build({ 'a.txt': 'two\n' });
    const server = createServer((_, response) => response.writeHead(502).end()).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    settings.repo = `http://127.0.0.1:${server.address().port}/shop.git`;
    await expect(order('push', change)).rejects.toThrow(/502.*refs\/pawl\/commits/s);
  });
});

test('a survey places the live and last verified commits relative to ours', async () => {
  const { root, order, open, advance, first } = setUp();
  const commit = advance({ 'b.txt': 'ours' });
  await open();
  const later = advance({ 'b.txt': 'later' });
  const unknown = 'f'.repeat(40);
  const survey = async (printed, lastVerified) => {
    write(root, { live: printed });
    const { live, included, behind } = await order('survey', { commit, lastVerified });
    return [live, included, behind];
  };
  expect(await survey('', null)).toEqual([null, false, false]);
  expect(await survey(first, first)).toEqual([first, false, false]);
  expect(await survey(commit, commit)).toEqual([commit, true, false]);
  expect(await survey(later, later)).toEqual([later, true, true]);
  expect(await survey(unknown, unknown)).toEqual([null, false, true]);
  expect(await survey(null, later)).toEqual([null, false, true]);
});

describe('verify', () => {
  const commit = 'a'.repeat(40);
  const old = 'b'.repeat(40);
  const sh = (script) => ['sh', '-c', script];
  const verify = (deploy) => setUp(deploy).order('verify', { commit });

  test('waits for the hash and then for health', async () => {
    const revision = sh(`if [ -e asked ]; then echo ${commit}; else touch asked; echo ${old}; fi`);
    const health = sh('[ -e warm ] || { touch warm; exit 1; }');
    expect(await verify({ revision, health, settle: '2m' })).toMatchObject({
      answered: true,
      live: commit,
      healthy: true,
    });
  });

  test.for([
    ['no health check', { revision: ['echo', commit] }, [true, commit, null]],
    ['the old hash', { revision: ['echo', old], health: ['true'] }, [true, old, null]],
    ['a shortened hash', { revision: ['echo', commit.slice(0, 12)] }, [true, null, null]],
    ['a failing probe', { revision: sh(`echo ${commit}; exit 1`) }, [false, null, null]],
    ['bad health', { revision: ['echo', commit], health: ['false'] }, [true, commit, false]],
    [
      'bad health, then silence',
      { revision: sh(`[ ! -e down ] && echo ${commit}`), health: sh('touch down; exit 1') },
      [true, commit, false],
    ],
    [
      'health that came from the old commit, restored meanwhile',
      { revision: sh(`cat back || echo ${commit}`), health: sh(`echo ${old} > back`) },
      [true, old, null],
    ],
  ])('reports %s', async ([, deploy, expected]) => {
    const { answered, live, healthy } = await verify(deploy);
    expect([answered, live, healthy]).toEqual(expected);
  });

  test("probes get the deploy's variables and not the collector's, and no secret reaches the detail", async () => {
    vi.stubEnv('COLLECTOR_ONLY', 'leaked');
    onTestFinished(() => void vi.unstubAllEnvs());
    const revision = sh('echo "$TOKEN in $REGION$COLLECTOR_ONLY." >&2; exit 3');
    const { root, order } = setUp({ revision, env: { REGION: 'north' }, envFile: './deploy.env' });
    write(root, { 'deploy.env': 'TOKEN=hunter2\n' });
    expect((await order('verify', { commit })).detail).toBe('The revision probe exited 3.\n*** in north.');
  });

  test('an abort is never a finding', async () => {
    const { root, order } = setUp({ revision: sh('touch asked; sleep 600'), settle: '10m' });
    const controller = new AbortController();
    const verifying = order('verify', { commit }, controller.signal);
    await expect.poll(() => existsSync(join(root, 'asked'))).toBe(true);
    controller.abort(new Error('Shutting down'));
    await expect(verifying).rejects.toThrow('Shutting down');
  });
});

test.for(['runner', 'agent'])('tidy anchors work before it removes it, and spares a live %s', async (who) => {
  const { root, order, open, show } = setUp();
  const [ended, busy] = [await open(), await open()];
  write(ended.path, { 'a.txt': 'unfinished\n' });
  const child = spawn('sleep', ['600']);
  onTestFinished(() => void child.kill());
  const folder = folderOf(join(root, 'home'), busy.attempt);
  write('/', {
    [who === 'runner' ? join(folder.runners, '1.json') : folder.group]: JSON.stringify(identify(child.pid)),
  });
  const data = { item: 'item', attempts: [busy.attempt, ended.attempt, 'never-started'] };

  await expect(order('tidy', data)).rejects.toThrow('still in use');
  expect([existsSync(busy.path), existsSync(ended.path)]).toEqual([true, false]);
  // A runner that has reported is waited for.
  if (who === 'runner') write('/', { [folder.report]: '{}' });
  else await (child.kill() && once(child, 'exit'));
  setTimeout(() => child.kill(), 200);
  await order('tidy', data);
  expect([existsSync(busy.path), show(workspaceRef(ended.path), 'a.txt')]).toEqual([false, 'unfinished']);
});
