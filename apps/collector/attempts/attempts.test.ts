import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { identify, isAlive } from '../../../adapters/process/index.ts';
import { jot, readJson } from '../../runner/files.ts';
import { signedIn } from '../../runner/folder.ts';
import { changed, linger, rig, runner } from './testing/rig.ts';

describe('admission', () => {
  test.for([
    ['the agent has left the config', { agents: { other: { kind: 'command', argv: ['true'] } } }, 'builder', 'script'],
    ['the brief cannot be assembled', { briefs: { builder: './missing.md' } }, 'builder', 'missing.md'],
    ['the config is broken', { slots: 'many' }, 'builder', 'slots'],
    ['the deploy has left the config', { deploy: undefined }, 'deploy', 'no longer has a deploy'],
  ])('fails with the cause when %s', async ([, changes, role, cause]) => {
    const it = await rig(changed);
    it.configure(changes);
    const report = await it.attempts.launch(it.order(role));
    expect(report).toMatchObject({ fault: 'admission-failed', detail: expect.stringContaining(cause) });
    expect(existsSync(it.folder.receipt)).toBe(false);
  });

  test('fails for an attempt that was never launched, or was stopped first', async () => {
    const it = await rig(changed);
    expect(await it.attempts.inspect(it.live(false))).toMatchObject({ fault: 'admission-failed' });
    await it.attempts.stop(it.live(false));
    expect(await it.attempts.launch(it.order())).toMatchObject({ fault: 'admission-failed' });
  });

  test('a runner exits 2, unclaimed, for a mode or account that is missing, repeated or unknown', async () => {
    const agent = { kind: 'codex', accounts: { work: { home: '.' } } };
    const it = await rig(changed, { agent });
    const good = { cli: 'script', model: null, effort: null, account: 'work', unsafe: false };
    it.table.holder = 'another';
    await it.run('builder', { selection: good });
    const spec = readJson(it.folder.spec);

    const faults = [{ unsafe: undefined }, { unsafe: true }, { account: null }, { account: 'x' }];
    for (const fault of [...faults, { account: ['work', 'work'] }]) {
      jot(it.folder.spec, { ...spec, order: { ...spec.order, selection: { ...good, ...fault } } });
      expect(spawnSync(process.execPath, [runner, it.home, it.attempt]).status, JSON.stringify(fault)).toBe(2);
    }
    expect(it.table.claims).toHaveLength(1);
  });
});

describe('supervision', () => {
  test('a result that was stored but never delivered is told after a restart', async () => {
    const it = await rig(`echo new > b.txt; ${linger}; ${changed}`);
    await it.attempts.launch(it.order());
    await it.lingering();
    await it.stopCollector();
    it.go();
    await expect.poll(() => existsSync(it.folder.report)).toBe(true);
    it.signal('SIGKILL');
    await it.ended();

    await it.startCollector();
    it.attempts.watch(it.live(true));
    expect(await it.report()).toMatchObject({ type: 'built' });
  });

  test('a stopped runner waits for the collector, which no longer watches it', async () => {
    const it = await rig(`echo half > b.txt; ${linger}`);
    await it.attempts.launch(it.order());
    await it.lingering();
    await it.stopCollector();
    await it.attempts.stop(it.live(true));
    await expect.poll(() => existsSync(it.folder.report)).toBe(true);
    await it.startCollector();
    expect(it.show((await it.report()).commit, 'b.txt')).toBe('half');
  });

  test('a stale heartbeat is told, and its return; a stuck runner ends only once it is stopped', async () => {
    const it = await rig(`echo half > b.txt; ${linger}`, { pace: { patience: 3 } });
    const types = () => it.told().map(({ type }) => type);
    await it.attempts.launch(it.order());
    await it.lingering();
    it.signal('SIGSTOP');
    it.attempts.watch(it.live(true));
    await expect.poll(types).toEqual(['silent']);
    expect(await it.attempts.inspect(it.live(true))).toBeNull();

    utimesSync(it.folder.heartbeat, new Date(), new Date());
    await expect.poll(types).toEqual(['silent', 'heard', 'silent']);
    await it.attempts.stop(it.live(true));
    const report = await it.report();
    expect([report.fault, it.show(report.commit, 'b.txt'), it.table.claims.length]).toEqual(['interrupted', 'half', 1]);
  });

  test('a heartbeat that is hours old, as after a sleep, is not silence; and the runner beats again', async () => {
    const it = await rig(linger, { pace: { patience: 1e6 } });
    await it.attempts.launch(it.order());
    await it.lingering();
    utimesSync(it.folder.heartbeat, 0, 0);
    it.attempts.watch(it.live(true));
    await expect.poll(it.told, { interval: 500 }).toEqual([{ type: 'heard', attempt: it.attempt }]);
    expect(it.attempts.lastActivity(it.attempt).heartbeatAt).toBeGreaterThan(0);
  });

  test("a process that took over a dead runner's id is neither signalled nor taken for the runner", async () => {
    const it = await rig(changed);
    const stranger = spawn('sleep', ['600'], { detached: true });
    onTestFinished(() => stranger.kill());
    const identity = identify(stranger.pid);
    it.table.holder = 'another';
    await it.run();
    jot(join(it.folder.runners, 'dead.json'), { ...identity, born: 'earlier' });
    jot(it.folder.group, { ...identity, born: 'earlier' });

    await it.attempts.stop(it.live(true));
    expect(await it.attempts.inspect(it.live(true))).toMatchObject({ fault: 'interrupted', commit: null });
    expect(isAlive(identity)).toBe(true);
  });

  test('an admission deadline that passed while the collector was away gives a waiting runner its turn', async () => {
    const it = await rig(linger);
    await it.stopCollector();
    await it.attempts.launch(it.order());
    await expect.poll(() => signedIn(it.folder)).toHaveLength(1);
    await it.startCollector();
    expect(await it.attempts.inspect(it.live(false))).toBeNull();
    await it.lingering();
  });

  test('a stop ends a deploy whose runner was killed, and removes its export', async () => {
    const it = await rig(linger);
    await it.attempts.launch(it.order('deploy'));
    const alive = await it.lingering();
    it.signal('SIGKILL');
    await it.ended();
    await it.attempts.stop(it.live(true));
    expect(existsSync(it.folder.workspace)).toBe(false);
    await expect.poll(alive).toBe(false);
    expect(await it.attempts.inspect(it.live(true))).toMatchObject({ fault: 'interrupted', commit: it.repo.first });
  });
});

test('the log, the brief and the credential outlast the collector', async () => {
  const files = { 'rules.md': 'Keep it small.' };
  const it = await rig(`echo one; ${linger}; echo two`, { files, briefs: { builder: './rules.md' } });
  await it.attempts.launch(it.order());
  await it.lingering();
  await it.stopCollector();
  await it.startCollector();

  const following = it.attempts.followLog(it.attempt);
  expect(String((await following.next()).value)).toBe('one\n');
  it.go();
  expect(await text(following)).toMatch(/^two\n\[pawl\] invalid-result: .*\n$/);
  expect(await text(it.attempts.readLog(it.attempt, -3).bytes)).toBe('N.\n');
  expect(await text(it.attempts.readLog(it.attempt, 1e6).bytes)).toBe('');
  expect(() => it.attempts.readLog('../token')).toThrow('not the id of an attempt');

  const brief = await it.attempts.readBrief(it.attempt);
  expect(brief.text).toMatch(/Mend the sum[^]*Keep it small/);
  expect(brief.sha256).toBe(createHash('sha256').update(brief.text).digest('hex'));

  const { token } = readJson(it.folder.spec);
  expect(it.attempts.attemptOf(token)).toEqual({ item: 'item', attempt: 'item.1' });
  const forged = ['', 'item.1', `${token}x`, `${token.slice(0, -1)}!`, token.replace('.1.', '.2.'), '../x.y'];
  expect(forged.map(it.attempts.attemptOf)).toEqual(forged.map(() => null));
});
