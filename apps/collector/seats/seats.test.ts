// What seats do among themselves: placing attempts, sharing duties, and outliving each other.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { loadConfig } from '../../../adapters/config/index.ts';
import { git } from '../../../adapters/git/testing/project.ts';
import { entry, sentryEvent, sign } from '../../../adapters/monitors/testing/payloads.ts';
import { ask, noPostgres, startPostgres } from '../../../adapters/sql/testing/postgres.ts';
import { backUp } from '../backup/backup.ts';
import { restore } from '../backup/restore.ts';
import { artifactHandlers } from '../tables/artifacts.ts';
import { attemptsAt, seatsOn } from '../testing/seats.ts';
import { bin, world } from '../testing/world.ts';

const cli = ({ configFile }, ...words) =>
  promisify(execFile)(process.execPath, [bin, ...words, '--config', configFile, '--json']);

describe.skipIf(noPostgres)('seats', () => {
  let server;
  beforeAll(async () => void (server = await startPostgres()));
  afterAll(() => server.stop());

  const project = (accounts, settings, options) =>
    seatsOn(server, accounts, { deploy: undefined, ...settings }, options);

  test('an attempt goes to the seat with its account, and every seat can see it, stop it and land it', async () => {
    const { seats } = await project([['ann'], ['bob']], { roles: { reviewer: { account: 'ann' } } });
    const [ann, bob] = seats;
    const { checks } = JSON.parse((await cli(ann, 'doctor')).stdout);
    expect(checks.filter(({ name }) => name.startsWith('account')).map(({ status }) => status)).toEqual([
      'ok',
      'warning',
    ]);
    const heard = [];
    bob.hub.feed.subscribe(({ id, revision }) => heard.push(`${id} ${revision}`));

    const id = await ann.file('builder: echo Working >&2; await go; change', { account: 'bob', unsafe: true });
    const log = `/items/${id}/attempts/${id}-a1/log`;
    await ann.until(id, 'running');
    const followed = ann.get(`${log}?follow=true`);
    await expect.poll(() => ann.get(log)).toContain('Working');
    ann.mark('go');
    const { attempts, revision } = await ann.until(id, 'resolved');
    expect(await followed).toBe(await bob.get(log));
    expect(await ann.get(`${log}?offset=-5`)).toBe((await followed).slice(-5));
    expect([attemptsAt(bob), attemptsAt(ann)]).toEqual(attempts.map((attempt) => [attempt.id]));
    const { order } = JSON.parse(readFileSync(join(bob.home, 'attempts', `${id}-a1`, 'spec.json'), 'utf8'));
    expect(order.selection).toMatchObject({ cli: 'script', account: 'bob', unsafe: true });
    expect((await ann.get(`/items/${id}/attempts/${id}-a1/brief`)).text).toContain('Working');
    expect(ann.approvals()).toEqual([git(ann.repo.origin, 'rev-parse', 'main')]);
    await expect.poll(() => readdirSync(join(bob.home, 'workspaces'))).toEqual([]);
    await expect
      .poll(() => heard.filter((notice) => notice.startsWith(id)).slice(0, revision))
      .toEqual(Array.from({ length: revision }, (_, n) => `${id} ${n + 1}`));
    expect([...ann.failures, ...bob.failures]).toEqual([]);

    const stopped = await ann.file('builder: echo half > half.txt; mark begun; await never', { account: 'bob' });
    await expect.poll(() => ann.marked('begun')).toBe(true);
    await ann.act(stopped, 'cancel');
    const { commit } = (await ann.until(stopped, ({ attempts }) => attempts[0].commit !== null)).attempts[0];
    const shared = () => git(ann.repo.origin, 'for-each-ref', 'refs/pawl');
    expect(shared()).toContain(commit);
    await ann.act(stopped, 'discard');
    await expect.poll(shared).not.toContain(commit);
  });

  test('a seat that returns after it was lost stops its agent, and the attempt is not run again', async () => {
    const { seats } = await project([['ann'], ['bob']], { seatTimeout: '2s' });
    const [ann, bob] = seats;
    const id = await ann.file('builder: mark begun; await never', { account: 'bob' });
    await expect.poll(() => ann.marked('begun')).toBe(true);
    await bob.stop();
    await ann.until(id, 'interrupted');
    await bob.start();
    await expect.poll(() => existsSync(join(bob.home, 'attempts', `${id}-a1`, 'report.json'))).toBe(true);
    await bob.endRunners();
    expect(ann.launches(id)).toEqual(['builder']);
  });

  test('a probe runs on one seat until that stops, and a change of trust reaches the other', async () => {
    const monitors = { smoke: { kind: 'probe', argv: ['touch', 'probed'], every: '100ms' } };
    const { seats } = await project([['ann'], ['bob']], { monitors, trust: undefined });
    const probing = () => seats.filter(({ root }) => existsSync(join(root, 'probed')));
    await expect.poll(probing).toHaveLength(1);
    const [holder, other] = [probing()[0], seats.find((seat) => seat !== probing()[0])];

    const before = other.hub.settings.policy().trust;
    await holder.post('/ladder/actions/promote', { class: 'incident-fix:sev:low' });
    expect(holder.hub.settings.policy().trust).not.toEqual(before);
    await expect.poll(() => other.hub.settings.policy().trust).toEqual(holder.hub.settings.policy().trust);
    expect(probing()).toHaveLength(1);
    await holder.stop();
    await expect.poll(probing).toHaveLength(2);
  });

  test('what one seat signed, another can check, also once the first has gone', async () => {
    const [ann, bob] = (await project([['ann'], ['bob']])).seats;
    const claims = { incident: 'inc-1', commit: 'a'.repeat(40), canary: 'none', installed: '' };
    const { artifact } = await artifactHandlers(ann.hub).sign.run({ ticket: 1, claims });
    await ann.stop();
    const checked = await artifactHandlers(bob.hub).authenticate.run({ ticket: 2, artifact });
    expect(checked).toEqual({ type: 'artifact-verified', ticket: 2, claims });
  });

  test('a backup holds the briefs, results and keys of every seat, and names a seat that is lost', async () => {
    const [ann, bob] = (
      await project([['ann'], ['bob']], { seatTimeout: '2s', roles: { reviewer: { account: 'bob' } } })
    ).seats;
    const id = await ann.file('reviewer: reject Unclear');
    await ann.until(id, 'review-rejected');
    const claims = { incident: id, commit: 'a'.repeat(40), canary: 'none', installed: '' };
    const { artifact } = await artifactHandlers(bob.hub).sign.run({ ticket: 1, claims });

    // It is taken where no collector has ever run.
    const target = await world({ repo: ann.repo.origin, deploy: undefined }, { start: false });
    const elsewhere = { ...loadConfig(ann.configFile), home: join(ann.root, 'spare') };
    expect(await backUp(elsewhere, join(ann.root, 'whole'))).toMatchObject({ items: 1, missing: [] });
    await restore(loadConfig(target.configFile), join(ann.root, 'whole'));
    await target.start();
    for (const seat of [ann, bob]) {
      const [attempt] = attemptsAt(seat);
      const brief = `/items/${id}/attempts/${attempt}/brief`;
      expect(await target.get(brief)).toEqual(await seat.get(brief));
      const resultAt = ({ home }) => readFileSync(join(home, 'attempts', attempt, 'report.json'), 'utf8');
      expect(resultAt(target)).toBe(resultAt(seat));
    }
    expect(await artifactHandlers(target.hub).authenticate.run({ ticket: 2, artifact })).toMatchObject({ claims });

    const { me: name } = bob.hub.seats;
    await bob.stop();
    await expect.poll(async () => (await ann.get('/state')).seats.others).toEqual([]);
    const { stdout, stderr } = await cli(ann, 'backup', join(ann.root, 'partial'));
    expect(JSON.parse(stdout).missing).toMatchObject([{ seat: name, attempts: 1 }]);
    expect(stderr).toContain(`lacks the briefs and results of the seat ${name}`);
    expect(attemptsAt({ home: join(ann.root, 'partial') })).toEqual([`${id}-a1`]);
  });

  test('an attempt that had yet to launch at the backup is launched by no seat after a restore', async () => {
    const source = await world({ deploy: undefined });
    const { hub } = source;
    // Its runner may start the moment after the backup.
    vi.spyOn(hub.attempts, 'launch').mockImplementation(() => new Promise(() => {}));
    void source.file().catch(() => {});
    await expect.poll(() => hub.attempts.launch).toHaveBeenCalled();
    const [{ item }] = hub.attempts.launch.mock.calls[0];
    await backUp(loadConfig(source.configFile), join(source.root, 'backup'));

    const settings = { store: await server.newDatabase(), repo: source.repo.origin, deploy: undefined };
    const [restored, other] = [await world(settings, { start: false }), await world(settings, { start: false })];
    await restore(loadConfig(restored.configFile), join(source.root, 'backup'));
    await other.start();
    await other.until(item, 'interrupted');
    expect(other.launches()).toEqual([]);
  });

  test("seats count a user once, show each other's troubles, and say where their configs differ", async () => {
    const monitors = { sentry: { kind: 'sentry', secretFile: './secret' } };
    const { seats } = await project([['ann'], ['bob']], { monitors }, { beside: { secret: 'secret' } });
    const [ann, bob] = seats;
    const deliver = (seat, body) =>
      seat.request('POST', '/hooks/sentry', body, { headers: { 'sentry-hook-signature': sign('secret', body) } });
    await Promise.all(seats.map((seat, n) => deliver(seat, JSON.stringify(sentryEvent({ event_id: `e${n}` })))));
    expect(await ann.get('/signals/4711')).toMatchObject({ count: 2, signal: { users: 1 } });
    await deliver(bob, '{"data": 1}');
    await expect.poll(async () => (await ann.get('/state')).monitors[0].trouble).toEqual(expect.any(String));

    const notices = async (seat) => (await seat.get('/board/desk')).notices.join();
    expect([await notices(ann), ann.failures]).toEqual(['', []]);
    bob.configure({ trust: { 'release-production': 1 }, checks: [['true']], retention: '1d' });
    await expect.poll(() => notices(ann)).toContain(`${bob.hub.seats.me} differs in: checks, trust.`);
    expect(await notices(bob)).toContain(`${ann.hub.seats.me} differs in: checks, trust.`);
    expect(ann.failures).toEqual([expect.stringContaining('differs in: checks, trust.')]);
    ann.configure({ trust: { 'release-production': 1 }, checks: [['true']] });
    await expect.poll(() => notices(bob)).toBe('');
  });

  test('a seat that was frozen until it was lost catches up with what it missed', async () => {
    const { store, seats } = await project([['ann'], ['bob']], { seatTimeout: '2s' }, { spawned: true });
    const [ann, bob] = seats;
    const seen = async (seat) => {
      const [{ groups }, { items }, { ladder }] = await Promise.all(['/board', '/measures', '/state'].map(seat.get));
      return { groups, items, ladder: ladder.classes };
    };
    const before = await seen(bob);
    process.kill(bob.pid, 'SIGSTOP');
    try {
      await expect.poll(async () => (await ann.get('/state')).seats.others).toEqual([]);
      await ann.post('/ladder/actions/promote', { class: 'incident-fix:sev:low' });
      await ann.until(await ann.file('builder: ask Which'), 'needs-input');
      await expect.poll(() => ask(store, 'select from pawl.changes')).toHaveLength(1);
    } finally {
      process.kill(bob.pid, 'SIGCONT');
    }
    const now = await seen(ann);
    for (const part of Object.keys(now)) expect(now[part]).not.toEqual(before[part]);
    await expect.poll(() => seen(bob)).toEqual(now);
  });

  test('a journal follower that moves to another seat goes on from the same entry', async () => {
    const journalctl = `#!/bin/sh\necho "$*" > follows\necho '${JSON.stringify(entry({ __CURSOR: 'c1' }))}'\nexec sleep 600`;
    const monitors = { logs: { kind: 'journal', argv: ['./journalctl'] } };
    const { store, seats } = await project([['ann'], ['bob']], { monitors }, { beside: { journalctl } });
    await expect.poll(() => ask(store, `select from pawl.notes where value like '%"c1"%'`)).toHaveLength(1);
    const other = seats.find(({ root }) => !existsSync(join(root, 'follows')));
    await seats.find((seat) => seat !== other).stop();
    await other.restart();
    await expect.poll(() => readFileSync(join(other.root, 'follows'), 'utf8')).toContain('--after-cursor=c1');
  });

  test('three finish 100 items while one is killed and the database restarts', { timeout: 900_000 }, async () => {
    const slots = 4;
    const accounts = [['all'], ['all'], ['all', 'doomed']];
    const { store, seats } = await project(accounts, { slots, seatTimeout: '15s' }, { spawned: true });
    const [first, second, victim] = seats;
    const long = { timeout: 800_000, interval: 1000 };
    const count = async (where) => (await ask(store, `select from pawl.listings where ${where}`)).length;

    // Each agent notes when it starts and ends, so that the limit is judged by what really ran.
    const noted = (script) =>
      `echo "+ $PAWL_ATTEMPT" >> "$MARKS/ran"; ${script}; echo "- $PAWL_ATTEMPT" >> "$MARKS/ran"`;
    const script = (builder) => `builder: ${noted(builder)}\nreviewer: ${noted('approve')}`;
    const lost = await victim.file('builder#1: mark begun; await never', { account: 'doomed' });
    const ids = [lost];
    for (let n = 1; n < 100; n++) {
      ids.push(await seats[n % 3].file(script(n % 8 === 1 ? 'change' : 'result already-satisfied Done')));
    }

    await expect.poll(() => count(`state = 'resolved'`), long).toBeGreaterThan(3);
    await server.crash();
    expect(await first.request('GET', '/items')).toMatchObject({ status: 503, body: { code: 'store-unavailable' } });
    await server.start();
    const atRestart = await count(`state = 'resolved'`);
    await expect.poll(() => count(`state = 'resolved'`), long).toBeGreaterThan(atRestart + 3);
    expect([first.marked('begun'), await count('attention = 1')]).toEqual([true, 0]);

    await victim.stop('SIGKILL');
    await victim.endRunners();
    await expect.poll(() => count('open = 1 and attention = 0'), long).toBe(0);
    const { items: stopped } = await second.get('/items?attention=true');
    expect(stopped.map(({ id }) => id)).toContain(lost);
    expect(first.launches(lost)).toEqual(['builder']);
    mkdirSync(join(second.root, 'doomed'));
    await expect.poll(async () => (await first.get('/incidents/options')).clis[0].accounts).toContain('doomed');
    for (const { id, actions } of stopped) {
      expect((await second.item(id)).attempts.at(-1).outcome).toBe('interrupted');
      await second.act(id, actions.find(({ primary }) => primary).name);
    }
    await expect.poll(() => count('open = 1 and attention = 0'), long).toBe(0);

    const items = await Promise.all(ids.map((id) => first.item(id)));
    expect(items.map(({ state }) => state)).toEqual(Array(100).fill('resolved'));
    const placed = seats.map(attemptsAt);
    expect(Math.min(...placed.map(({ length }) => length))).toBeGreaterThan(0);
    expect(new Set(placed.flat()).size).toBe(placed.flat().length);

    const cutOff = items.flatMap(({ attempts }) => attempts).filter(({ outcome }) => outcome === 'interrupted');
    expect(cutOff.filter(({ id }) => [...placed[0], ...placed[1]].includes(id))).toEqual([]);
    const ran = readFileSync(join(first.root, 'marks/ran'), 'utf8').trim().split('\n');
    expect(new Set(ran).size).toBe(ran.length);
    let running = 0;
    const whole = ran.filter((line) => ran.includes(`-${line.slice(1)}`));
    expect(Math.max(...whole.map((line) => (running += line.startsWith('+') ? 1 : -1)))).toBeLessThanOrEqual(slots);

    const landed = git(first.repo.origin, 'rev-list', `${first.repo.first}..main`).split('\n');
    expect(landed).toHaveLength(14);
    expect(first.approvals()).toEqual(expect.arrayContaining(landed));
  });
});
