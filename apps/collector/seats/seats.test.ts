// What seats do among themselves: placing attempts, sharing duties, and outliving each other.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { git } from '../../../adapters/git/testing/project.ts';
import { ask, noPostgres, startPostgres } from '../../../adapters/sql/testing/postgres.ts';
import { artifactHandlers } from '../tables/artifacts.ts';
import { attemptsAt, seatsOn } from '../testing/seats.ts';

describe.skipIf(noPostgres)('seats', () => {
  let server;
  beforeAll(async () => void (server = await startPostgres()));
  afterAll(() => server.stop());

  const project = (accounts, settings, options) =>
    seatsOn(server, accounts, { deploy: undefined, ...settings }, options);

  test('an attempt goes to the seat with its account, and every seat can see it, stop it and land it', async () => {
    const { seats } = await project([['ann'], ['bob']], { roles: { reviewer: { account: 'ann' } } });
    const [ann, bob] = seats;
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
