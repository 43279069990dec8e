// `init` and `doctor` on a protected branch, and taking an item over.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';
import { loadConfig, parseConfig, secretPaths } from '../../adapters/config/index.ts';
import { git, write } from '../../adapters/git/testing/project.ts';
import { gitHub } from '../../adapters/github/testing/server.ts';
import { world } from '../collector/testing/world.ts';
import { examine } from './doctor/check.ts';
import { github } from './doctor/github.ts';
import { accessFor } from './github.ts';
import { bin, machine } from './testing/pawl.ts';

test('init and doctor notice a protected branch, and propose pull requests', async () => {
  const here = machine();
  here.commit({ 'a.txt': '' });
  const hub = await gitHub(here.project);
  hub.ruledChecks = ['test'];
  const env = { GITHUB_API_URL: hub.url, GH_TOKEN: hub.token };
  const { stdout } = await here.start([bin, 'init', '--repo', join(here.root, 'acme/shop.git')], { env }).done;
  const config = loadConfig(join(here.project, 'pawl.yaml'));
  expect(stdout).toContain('main is protected, so changes land by pull request');
  expect(config).toMatchObject({ land: 'pull-request', github: { repo: 'acme/shop', api: hub.url } });
  expect(secretPaths(config)).toContain(here.write('github.token', hub.token));

  const findings = (changes) =>
    Promise.all(github({ ...config, ...changes }).map((check) => examine(check, [], new AbortController().signal)));
  expect(await findings()).toMatchObject([{ status: 'ok' }, { status: 'ok', detail: expect.stringContaining('test') }]);
  hub.methods = ['rebase'];
  expect((await findings())[0]).toMatchObject({ status: 'failed', detail: expect.stringContaining('allows: rebase') });
  expect(await findings({ land: 'push' })).toMatchObject([
    { status: 'ok' },
    { status: 'warning', mend: expect.stringContaining('land: pull-request') },
  ]);
});

test.each([
  ['git@github.com:acme/shop.git', 'acme/shop'],
  ['https://github.com/acme/shop.js/', 'acme/shop.js'],
  ['ssh://git@ssh.github.com:443/acme/shop.git', 'acme/shop'],
  ['https://github.com.example.org/acme/shop', undefined],
  ['/srv/github.com/acme/shop', undefined],
])('the remote %s is read as %s', (remote, repo) => {
  vi.stubEnv('GITHUB_API_URL', '');
  expect(accessFor(remote)?.repo).toBe(repo);
  vi.unstubAllEnvs();
});

test.each([
  ['land: pull-request', 'needs a `github` section'],
  ['release: merge', 'needs `deploy.revision`'],
  ['release: merge\ndeploy: {argv: [a], revision: [b]}', 'is never run'],
  ['deploy: {revision: [b]}', 'is required, unless'],
  ['github: {repo: "https://github.com/a/b", tokenFile: t}', 'must be OWNER/NAME'],
  ['github: {repo: a/b, tokenFile: t, api: "http://example.org"}', 'must be https'],
])('the config %j is refused', (text, why) => {
  expect(() => parseConfig(`repo: .\nagents: {a: {kind: command, argv: [a]}}\n${text}`, '/pawl.yaml')).toThrow(why);
});

test("the owner's edits are checked and reviewed like anyone's, and can settle a conflict", async () => {
  const pawl = await world({ trust: undefined, checks: [['test', '-e', 'mine.txt']] });
  const cli = async (...words) =>
    (await promisify(execFile)(bin, [...words, '--config', pawl.configFile])).stdout.trim();
  const id = await pawl.file('builder: change a.txt two');
  const refusal = async () => (await pawl.request('POST', `/items/${id}/submit`, {})).body.code;
  await pawl.until(id, 'checks-failed');
  expect(await refusal()).toBe('no-checkout');

  const path = await cli('checkout', id.slice(0, 8));
  expect([readFileSync(join(path, 'a.txt'), 'utf8'), await refusal()]).toEqual(['two\n', 'no-edits']);
  write(path, { 'mine.txt': 'first\n' });
  git(path, 'add', '.');
  git(path, 'commit', '-m', 'Mine');
  expect(await pawl.post(`/items/${id}/checkout`, {})).toEqual({ path, current: true, conflicts: [] });
  await cli('submit', id);
  await pawl.until(id, 'approved');

  write(path, { 'mine.txt': 'second\n' });
  expect((await pawl.post(`/items/${id}/submit`, {})).reviewedCommit).toBeNull();
  const { detail } = await pawl.until(id, 'approved');
  expect(git(pawl.repo.clone.dir, 'rev-parse', `${detail.change.commit}^`)).toBe(pawl.repo.first);
  expect(pawl.repo.changed(detail.change)).toEqual(['M a.txt', 'A mine.txt']);

  pawl.repo.advance({ 'a.txt': 'three\n' });
  await pawl.act(id, 'release');
  await pawl.until(id, 'conflict');
  expect((await pawl.post(`/items/${id}/checkout`, {})).current).toBe(false);
  write(pawl.root, { [path.slice(pawl.root.length)]: null });
  expect(await pawl.post(`/items/${id}/checkout`, {})).toEqual({ path, current: true, conflicts: ['a.txt'] });
  write(path, { 'more.txt': '' });
  expect(await refusal()).toBe('conflict');
  write(path, { 'a.txt': 'five\n' });
  await pawl.post(`/items/${id}/submit`, {});
  await pawl.until(id, 'approved');
  await pawl.act(id, 'release');
  const { deployedCommit, reviewedCommit } = await pawl.until(id, 'resolved');
  expect([deployedCommit, pawl.launches()]).toEqual([reviewedCommit, ['builder', 'reviewer', 'reviewer', 'reviewer']]);
  expect(['a.txt', 'mine.txt'].map((name) => pawl.repo.show(deployedCommit, name))).toEqual(['five', 'second']);
});
