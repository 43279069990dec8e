import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { git, project } from '../git/testing/project.ts';
import { commentOnce, connect, labelledIssues, mergePull, openPull, quoted, readPull } from './index.ts';
import { readProtection, readStanding } from './index.ts';
import { common, operation } from './testing/description.ts';
import { gitHub, refusal } from './testing/server.ts';

const endings = [];
let hub, github, head, token;

const client = (api = hub.url) => connect({ api, repo: 'acme/shop', token: () => token })(new AbortController().signal);
const standing = async () => readStanding(github, await readPull(github, 1));
const numbers = async () => (await labelledIssues(github, 'pawl')).map(({ number }) => number);

beforeAll(async () => {
  const atEnd = (ending) => endings.unshift(ending);
  const repo = project(undefined, { atEnd });
  hub = await gitHub(repo.origin, { atEnd });
  git(repo.checkout, 'commit', '--allow-empty', '-m', 'Topic');
  git(repo.checkout, 'push', repo.origin, 'HEAD:refs/heads/topic');
  token = hub.token;
  head = (await openPull(client(), 'topic', { title: 'Topic', body: '', base: 'main' })).head.sha;
});
afterAll(async () => {
  for (const ending of endings) await ending();
});
beforeEach(() => {
  for (const list of [hub.issues, hub.log, hub.runs, hub.statuses, hub.pull(1).reviews]) list.length = 0;
  Object.assign(hub, { interfere: null, pageSize: 2, requiredChecks: [], ruledChecks: [], blocked: false });
  token = hub.token;
  github = client();
  vi.useRealTimers();
});

test('the description turns away what GitHub would not take or give', () => {
  const merge = operation('PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge');
  const where = { owner: 'acme', repo: 'shop', pull_number: '1' };
  expect(() => merge.request(where, { merge_method: 'fast-forward' })).toThrow('allowed values');
  expect(() => merge.request(where, { method: 'merge' })).toThrow('additional properties');
  expect(() => merge.reply(200, { merged: 'yes' })).toThrow('must be boolean');
  expect(() => merge.reply(200, { commit: head })).toThrow('not a field');
  expect(() => merge.reply(201, {})).toThrow('never answers');
  expect(() => common({ status: 304, body: {} })).toThrow('A 304');
  expect(() => common({ status: 401, body: { error: 'Bad credentials' } })).toThrow('not a field');
  expect(() => refusal(403, 'Slow down.', { 'x-ratelimit-reset': 'soon' })).toThrow('must be integer');
});

test('a list is read to its last page, and again only where it has changed', async () => {
  for (let i = 0; i < 5; i++) hub.openIssue();
  expect(await numbers()).toEqual([2, 3, 4, 5, 6]);
  hub.openIssue();
  expect(await numbers()).toEqual([2, 3, 4, 5, 6, 7]);
  expect(hub.log.map((line) => line.slice(0, 3))).toEqual(['200', '200', '200', '304', '304', '200']);
});

test('a full last page does not hide a new one', async () => {
  hub.pageSize = 100;
  for (let i = 0; i < 100; i++) hub.openIssue();
  await numbers();
  hub.openIssue();
  expect(await numbers()).toHaveLength(101);
});

test.each([
  ['fails', () => ({ status: 503, body: '<html>' }), 'HTTP 503'],
  ['is cut short', (truly) => ({ ...truly(), cut: true }), 'incomplete'],
])('a list whose second page %s is not given in part', async (_, fault, said) => {
  for (let i = 0; i < 3; i++) hub.openIssue();
  hub.interfere = (call, truly) => (call.endsWith('&page=2') ? fault(truly) : null);
  await expect(numbers()).rejects.toMatchObject({ trouble: 'outage', message: expect.stringContaining(said) });
  hub.interfere = null;
  expect(await numbers()).toHaveLength(3);
});

test('the token does not follow a link to another server', async () => {
  const other = await gitHub(null);
  hub.interfere = (_, truly) => ({ ...truly(), headers: { link: `<${other.url}/issues>; rel="next"` } });
  await expect(numbers()).rejects.toThrow('The next page is not at');
});

// The forms are those of GitHub's pages "Best practices for using the REST API" and "Authenticating to the REST API".
const hourly = (skew = 0) => ({
  date: new Date(Date.now() + skew).toUTCString(),
  'x-ratelimit-limit': '5000',
  'x-ratelimit-remaining': '0',
  'x-ratelimit-reset': `${Math.floor((Date.now() + skew) / 1000) + 600}`,
});
const secondary = 'You have exceeded a secondary rate limit.';

test.each([
  ['the hourly limit', () => refusal(403, 'API rate limit exceeded', hourly()), [600]],
  ['the same by a slower clock', () => refusal(429, 'API rate limit exceeded', hourly(-3_600_000)), [600]],
  ['a secondary limit', () => refusal(429, secondary, { 'retry-after': '30' }), [30]],
  ['both limits', () => refusal(403, secondary, { ...hourly(), 'retry-after': '30' }), [600]],
  ['a limit that names no time', () => refusal(403, secondary, { 'x-ratelimit-remaining': '9' }), [60, 120, 240]],
  ['a lock-out', () => refusal(403, 'Maximum number of login attempts exceeded.'), [60]],
  ['a refused token', () => refusal(401, 'Bad credentials'), [60, 120]],
])('after %s nothing is asked until it is time', async (_, fault, waits) => {
  vi.useFakeTimers({ toFake: ['Date'] });
  hub.interfere = fault;
  const trouble = fault().status === 401 ? 'unauthorized' : 'rate-limited';
  for (const [index, seconds] of waits.entries()) {
    for (const pause of [seconds - 1, 1]) {
      await expect(numbers()).rejects.toMatchObject({ trouble });
      expect(hub.log).toHaveLength(index + 1);
      vi.advanceTimersByTime(pause * 1000);
    }
  }
  hub.interfere = null;
  expect(await numbers()).toEqual([]);
});

test('a permission that the token lacks is named, and holds up nothing else', async () => {
  const needed = { 'x-accepted-github-permissions': 'issues=read', 'x-ratelimit-remaining': '9' };
  hub.interfere = () => refusal(403, 'Resource not accessible by personal access token', needed);
  await expect(numbers()).rejects.toThrow('needs the permission issues=read');
  hub.interfere = null;
  expect(await numbers()).toEqual([]);
});

test.each(['expired', 'one\nand another'])('a bad token is named as the cause, and is not shown', async (bad) => {
  token = bad.replaceAll(/\w+/g, 'secret-$&');
  const error = await numbers().catch((thrown) => thrown);
  expect([error.trouble, error.message]).toEqual(['unauthorized', expect.not.stringContaining('secret')]);
  token = hub.token;
  expect(await numbers()).toEqual([]);
});

test('required checks count, from protection and from rulesets, and no others', async () => {
  const report = (name, conclusion, more) => hub.runs.push({ commit: head, name, conclusion, ...more });
  report('optional', 'failure');
  expect(await standing()).toMatchObject({ ci: 'none', ready: true });
  expect((await readProtection(github, 'main')).guarded).toBe(false);

  Object.assign(hub, { requiredChecks: ['lint'], ruledChecks: ['test'] });
  report('test', 'cancelled');
  report('test', null);
  hub.statuses.push({ commit: head, context: 'lint', state: 'error', description: 'No config' });
  expect(await standing()).toMatchObject({ ci: 'pending', ready: false, objection: null });
  report('test', 'timed_out', { summary: 'x'.repeat(65_000) });
  const { ci, objection } = await standing();
  expect([ci, objection.length <= 32_000]).toEqual(['failed', true]);
  expect(objection).toMatch(/^lint: error\nNo config\n\ntest: timed_out\nxxx/);

  hub.statuses.push({ commit: head, context: 'lint', state: 'success' });
  report('test', 'success', { app: 1 });
  expect((await standing()).ci).toBe('failed');
  report('test', 'success');
  expect(await standing()).toMatchObject({ ci: 'passed', ready: true });
  hub.blocked = true;
  expect(await standing()).toMatchObject({ ci: 'passed', ready: false });
});

test('a request for changes counts from a writer, until they withdraw it', async () => {
  hub.pageSize = 100;
  for (const login of ['reader', 'stranger']) hub.review(1, { login, state: 'CHANGES_REQUESTED' });
  expect(await standing()).toMatchObject({ ready: true, objection: null });

  hub.review(1, { login: 'writer', state: 'CHANGES_REQUESTED', body: 'Old', commit: 'f'.repeat(40) });
  expect(await standing()).toMatchObject({ ready: false, objection: null });
  const comments = [{ path: 'sum.js', diff_hunk: '@@ -1 +1 @@\n a\n b\n+c', body: 'Why c?' }];
  hub.review(1, { login: 'writer', state: 'CHANGES_REQUESTED', comments });
  hub.review(1, { login: 'writer', state: 'COMMENTED' });
  expect((await standing()).objection).toBe('writer requested changes.\n\nIn sum.js:\n a\n b\n+c\nWhy c?');
  hub.review(1, { login: 'writer', state: 'APPROVED' });
  expect(await standing()).toMatchObject({ ready: true, objection: null });
});

test('a merge is pinned to its head', async () => {
  await expect(mergePull(github, 1, 'f'.repeat(40), 'merge')).rejects.toMatchObject({ status: 409 });
});

test('a comment is made once, however many follow it', async () => {
  const issue = hub.openIssue({ comments: ['One', 'Two', 'Three'] });
  for (let i = 0; i < 2; i++) await commentOnce(github, issue.number, 'key', 'Done.');
  expect(issue.comments.slice(3)).toEqual(['<!-- pawl key -->\nDone.']);
});

test('no text can close the fence that it is quoted in', () => {
  expect(quoted('a\n````\n@all')).toBe('`````text\na\n````\n@all\n`````');
  expect(quoted('`'.repeat(70_000)).length).toBeLessThan(100);
});
