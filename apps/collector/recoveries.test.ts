// Each failure and its own way out, against real git and a real deploy.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { refOf } from '../../adapters/git/index.ts';
import { git, write } from '../../adapters/git/testing/project.ts';
import { world } from './testing/world.ts';

const roles = ({ attempts }) => attempts.map(({ role }) => role);

describe('the work is wrong, or unfinished', () => {
  test('a question is answered, a rejection repaired and an approval revised, each with a fresh review', async () => {
    const pawl = await world({ trust: undefined });
    const id = await pawl.file('builder#1: ask "Up or down?"\nreviewer#1: reject "Too short"');
    await pawl.until(id, 'needs-input');
    await pawl.act(id, 'answer', { text: 'Half up.' });
    await pawl.until(id, 'review-rejected');
    await pawl.act(id, 'repair');
    const first = await pawl.until(id, 'approved');
    await pawl.act(id, 'revise', { text: 'Say why.' });
    const second = await pawl.until(id, 'approved');

    const brief = async (turn) => (await pawl.get(`/items/${id}/attempts/${id}-a${turn}/brief`)).text;
    expect(await brief(2)).toContain('Half up.');
    expect(await brief(4)).toContain('Too short');
    expect(await brief(6)).toContain('Say why.');
    expect(pawl.approvals()).toEqual([first.reviewedCommit, second.reviewedCommit]);
    expect(second.reviewedCommit).not.toBe(first.reviewedCommit);
  });

  test('prose and a dead reviewer are no verdict, and a confirmed claim deploys nothing', async () => {
    const pawl = await world();
    const id = await pawl.file(
      'builder: result already-satisfied Fine\nreviewer#1: echo Approved\nreviewer#2: kill -9 $$',
    );
    for (const _ of [1, 2]) {
      expect((await pawl.until(id, 'review-failed')).reviewedCommit).toBeNull();
      await pawl.act(id, 'review-again');
    }
    expect(await pawl.until(id, 'resolved')).toMatchObject({
      resolution: { kind: 'already-satisfied' },
      deployedCommit: null,
    });
    expect([pawl.launches(), pawl.deploys()]).toEqual([['builder', 'reviewer', 'reviewer', 'reviewer'], []]);
  });

  test('cancelling keeps the work, and discarding drops that item’s alone', async () => {
    const pawl = await world();
    const kept = await pawl.file('builder: change; mark kept; await never');
    const dropped = await pawl.file('builder: change; mark dropped; await never');
    await expect.poll(() => pawl.marked('kept') && pawl.marked('dropped')).toBe(true);
    const commits = [];
    for (const id of [kept, dropped]) {
      await pawl.act(id, 'cancel');
      commits.push((await pawl.until(id, ({ attempts }) => attempts[0].commit !== null)).attempts[0].commit);
    }
    const anchored = () => git(pawl.repo.clone.dir, 'for-each-ref', 'refs/pawl');
    expect(anchored()).toContain(commits[1]);

    await pawl.act(dropped, 'discard');
    await expect.poll(anchored).not.toContain(commits[1]);
    expect(anchored()).toContain(commits[0]);
    expect((await pawl.get('/desk')).slots.holders).toEqual([]);
    expect(pawl.failures).toEqual([]);
  });
});

describe('the release fails', () => {
  test('a refused push, a failed deploy and an idle one are each retried with no model', async () => {
    const pawl = await world();
    write(pawl.repo.origin, { 'hooks/pre-receive': '#!/bin/sh\nexit 1\n' }, 0o755);
    const id = await pawl.file();
    const { reviewedCommit, display } = await pawl.until(id, 'publish-failed');
    expect(display.explanation).toContain(refOf(reviewedCommit));

    write(pawl.repo.origin, { 'hooks/pre-receive': null });
    pawl.mark('deploy-fails');
    await pawl.act(id, 'retry-publish');
    await pawl.until(id, 'deploy-failed');

    pawl.unmark('deploy-fails');
    pawl.mark('deploy-idles');
    await pawl.act(id, 'retry-deploy');
    expect((await pawl.until(id, 'revision-mismatch')).deployedCommit).toBeNull();

    pawl.unmark('deploy-idles');
    await pawl.act(id, 'retry-deploy');
    expect((await pawl.until(id, 'resolved')).deployedCommit).toBe(reviewedCommit);
    expect([pawl.launches(), new Set(pawl.deploys())]).toEqual([['builder', 'reviewer'], new Set([reviewedCommit])]);
  });

  test('a handler that throws on every try leaves a named failure with its way out', async () => {
    const pawl = await world({ trust: {} }, { beside: { 'deploy.env': 'A=1' } });
    const env = { MARKS: join(pawl.root, 'marks') };
    // The deploy takes its own env file away, so that verifying throws too.
    const argv = ['sh', '-c', `cd '${pawl.root}' && echo "$PAWL_COMMIT" > marks/live && rm -f deploy.env`];
    pawl.configure({ deploy: { argv, revision: ['./deploy.sh', 'revision'], envFile: './deploy.env', env } });
    const id = await pawl.file();
    await pawl.until(id, 'approved');
    const stopsAt = async (action, reason, cause) => {
      await pawl.act(id, action);
      const { display, deployedCommit } = await pawl.until(id, reason);
      expect([display.explanation, deployedCommit]).toEqual([expect.stringContaining(cause), null]);
    };

    renameSync(pawl.repo.origin, `${pawl.repo.origin}.away`);
    await stopsAt('release', 'publish-failed', 'origin.git');
    renameSync(`${pawl.repo.origin}.away`, pawl.repo.origin);
    write(pawl.root, { 'deploy.env': null });
    await stopsAt('retry-publish', 'deploy-failed', 'deploy.env');
    write(pawl.root, { 'deploy.env': 'A=1' });
    await stopsAt('retry-deploy', 'revision-mismatch', 'deploy.env');
    write(pawl.root, { 'deploy.env': 'A=1' });
    await pawl.act(id, 'retry-deploy');
    expect((await pawl.until(id, 'resolved')).deployedCommit).toBe(pawl.live());
  });

  test('retrying an overtaken deploy does not take production back', async () => {
    const pawl = await world();
    pawl.mark('deploy-fails');
    const early = await pawl.file();
    await pawl.until(early, 'deploy-failed');
    pawl.unmark('deploy-fails');
    const { deployedCommit } = await pawl.until(await pawl.file(), 'resolved');
    await pawl.act(early, 'retry-deploy');
    await pawl.until(early, 'resolved');
    expect([pawl.live(), pawl.deploys().length]).toEqual([deployedCommit, 2]);
  });

  test('a rollback holds other releases until the owner lifts the hold', async () => {
    const pawl = await world();
    const good = await pawl.until(await pawl.file(), 'resolved');
    const bad = await pawl.file('builder: change sick');
    await pawl.until(bad, 'unhealthy');
    await pawl.act(bad, 'rollback');
    await pawl.until(bad, ({ display }) => display.deployment === 'rolled-back');

    const cure = await pawl.file('builder: rm sick; change');
    await pawl.until(cure, ({ actions }) => actions.some(({ name }) => name === 'lift-hold'));
    const { hold, revision } = await pawl.get('/desk');
    expect([hold, pawl.live()]).toEqual([true, good.deployedCommit]);
    expect((await pawl.post('/desk/actions/lift-hold', { revision })).hold).toBe(false);
    const cured = await pawl.until(cure, ({ state }) => state === 'resolved');
    expect(pawl.live()).toBe(cured.reviewedCommit);
  });
});

describe('the collector restarts', () => {
  test('a paused item starts nothing until it is resumed', async () => {
    const pawl = await world({ deploy: undefined });
    const id = await pawl.file('builder: await go; change');
    await pawl.act(id, 'pause');
    pawl.mark('go');
    await pawl.until(id, 'queued');
    await pawl.restart();
    await expect.poll(() => pawl.hub.engine.backlog()).toBe(0);
    expect(roles(await pawl.item(id))).toEqual(['builder']);
    await pawl.act(id, 'resume');
    expect(await pawl.until(id, 'resolved')).toMatchObject({ resolution: { kind: 'landed' }, deployedCommit: null });
  });

  test('after kill -9 the agent is taken up, and was launched once', async () => {
    const pawl = await world({}, { spawned: true });
    const id = await pawl.file('builder: mark begun; await go; change');
    await expect.poll(() => pawl.marked('begun')).toBe(true);
    const { token } = pawl;
    await pawl.restart('SIGKILL');
    expect((await pawl.request('GET', '/items', undefined, { token })).status).toBe(401);
    pawl.mark('go');
    expect((await pawl.until(id, 'resolved')).deployedCommit).toBe(pawl.live());
    expect(pawl.launches()).toEqual(['builder', 'reviewer']);
  });
});
