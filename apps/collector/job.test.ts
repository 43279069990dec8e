// The main job, end to end: real git, real runners, a real deploy and probe. Only the agents are scripted.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { world } from './testing/world.ts';

test('an incident becomes a verified deploy of exactly the reviewed commit', async () => {
  const pawl = await world({ trust: undefined, checks: [['test', '-e', 'fix.txt']] });
  const request = {
    requestId: 'r1',
    title: 'Mend it',
    description: 'builder: echo Working; change fix.txt',
    type: 'bug',
  };
  const { status, body } = await pawl.request('POST', '/incidents', request);
  const { id } = body.incident;
  expect([status, body.launch]).toEqual([201, { state: 'running', dispatchId: `${id}-a1` }]);

  const approved = await pawl.until(id, 'approved');
  expect(approved.actions[0]).toMatchObject({ name: 'release', primary: true });
  expect([pawl.repo.tip(), pawl.deploys()]).toEqual([pawl.repo.first, []]);
  expect(await pawl.get(`/items/${id}/diff`)).toContain('+++ b/fix.txt');

  await pawl.act(id, 'release', { revision: approved.revision });
  const done = await pawl.until(id, 'resolved');
  const commit = approved.reviewedCommit;
  expect([done.deployedCommit, pawl.repo.tip(), pawl.live()]).toEqual([commit, commit, commit]);
  expect([pawl.approvals(), pawl.deploys()]).toEqual([[commit], [commit]]);
  expect(done.attempts.map(({ role }) => role)).toEqual(['builder', 'checks', 'reviewer', 'deploy']);

  const attempt = `/items/${id}/attempts/${id}-a1`;
  expect(await pawl.get(`${attempt}/log`)).toContain('Working');
  expect((await pawl.get(`${attempt}/brief`)).text).toMatch(/^Mend it/);
  const { history } = await pawl.get(`/items/${id}/history`);
  expect(history.at(-1)).toMatchObject({ revision: done.revision, to: 'resolved' });

  const workspaces = join(pawl.home, 'workspaces');
  await expect.poll(() => (existsSync(workspaces) ? readdirSync(workspaces) : [])).toEqual([]);
  expect(await pawl.get('/desk')).toMatchObject({
    slots: { holders: [] },
    lane: { holder: null },
    lastVerified: commit,
  });
  expect((await pawl.get('/openapi.json')).paths).toHaveProperty(['/items/{id}']);
  expect(pawl.failures).toEqual([]);
});
