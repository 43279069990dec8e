import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import {
  anchor,
  commitWorkspace,
  contains,
  diff,
  fetchTip,
  land,
  obtain,
  rebase,
  refOf,
  remoteTip,
  removeWorkspace,
} from './index.ts';
import { git, project, write } from './testing/project.ts';

async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

// The adapter keeps nothing in memory, so calls that overlap race just as separate processes do.
test('sixteen attempts create the clone, fetch, commit and remove at once, while the branch moves', async () => {
  const { root, clone, open, advance, changed } = project();
  const attempts = Array.from({ length: 16 }, async (_, i) => {
    const { path } = await open();
    if (i % 4 === 0) advance({ [`outside-${i}`]: 'x' });
    write(path, { [`file-${i}`]: 'x' });
    const change = await commitWorkspace(clone, path);
    await Promise.all([fetchTip(clone), removeWorkspace(clone, path)]);
    return change;
  });
  for (const [i, change] of (await Promise.all(attempts)).entries()) expect(changed(change)).toEqual([`A file-${i}`]);
  expect(readdirSync(join(root, 'home')).sort()).toEqual(['clone', 'workspaces']);
  expect(git(clone.dir, 'fsck', '--no-dangling')).toBe('');
});

test('what a killed process leaves is never in the way', async () => {
  const { root, clone, first, advance } = project();
  write(root, { 'home/clone.new-crashed/HEAD': '' });
  expect(await fetchTip(clone)).toBe(first);
  const tip = advance({ 'b.txt': 'two\n' });
  write(clone.dir, { [`${refOf(tip)}.lock`]: '' });
  expect(await fetchTip(clone)).toBe(tip);
  await anchor(clone, tip);
  expect(git(clone.dir, 'rev-parse', refOf(tip))).toBe(tip);
});

test('a missing branch, a missing repository and a foreign folder are each named', async () => {
  const { root, clone } = project();
  await expect(fetchTip({ ...clone, branch: 'trunk' })).rejects.toThrow('has no branch "trunk"');
  await expect(fetchTip({ ...clone, repo: join(root, 'absent') })).rejects.toMatchObject({ transient: false });
  write(clone.dir, { 'notes.txt': 'mine' });
  await expect(fetchTip(clone)).rejects.toThrow('is not a git repository. Move it away');
});

test('a remote that wants a password is refused without a prompt, and a password is never quoted', async () => {
  const { clone } = project();
  const host = await serve((request, response) =>
    response.writeHead(request.url.startsWith('/down') ? 503 : 401, { 'www-authenticate': 'Basic realm="git"' }).end(),
  );
  const failure = (repo) => fetchTip({ ...clone, repo }).catch((error) => error);
  expect(await failure(`http://${host}/shop.git`)).toMatchObject({
    transient: false,
    message: expect.stringContaining('prompts disabled'),
  });
  const down = await failure(`http://me:hunter2@${host}/down.git`);
  expect(down.transient).toBe(true);
  expect(down.message).not.toContain('hunter2');
});

test("the owner's credential helper and ssh command are used, and their hooks are not", async () => {
  const { root, origin, clone, build, tip } = project();
  write(root, { ssh: '#!/bin/sh\nshift; exec sh -c "$1"\n', 'hooks/pre-push': '#!/bin/sh\nexit 1\n' }, 0o755);
  const set = (key, value) => git(root, 'config', '--file', 'gitconfig', key, value);
  set('credential.helper', '!printf "username=me\\npassword=hunter2\\n" #');
  set('core.hooksPath', join(root, 'hooks'));
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(root, 'gitconfig'));
  vi.stubEnv('GIT_SSH_COMMAND', join(root, 'ssh')).stubEnv('GIT_SSH_VARIANT', 'simple');
  onTestFinished(() => void vi.unstubAllEnvs());

  clone.repo = `git@localhost:${origin}`;
  const { commit } = await build({ 'a.txt': 'two\n' });
  await land(clone, commit);
  clone.repo = origin;
  expect(tip()).toBe(commit);

  const host = await serve((request, response) => {
    if (request.headers.authorization === `Basic ${btoa('me:hunter2')}`) response.end(`${commit}\trefs/heads/main\n`);
    else response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
  });
  expect(await remoteTip({ ...clone, repo: `http://${host}/shop.git` })).toBe(commit);
});

test('an abort ends a fetch that hangs, along with its helper', async () => {
  const controller = new AbortController();
  let closed = false;
  const host = await serve((request) => {
    request.socket.on('close', () => (closed = true));
    controller.abort(new Error('Shutting down'));
  });
  const clone = { ...project().clone, repo: `http://${host}/shop.git`, signal: controller.signal };
  await expect(fetchTip(clone)).rejects.toThrow('Shutting down');
  await expect.poll(() => closed).toBe(true);
});

test('a commit is fetched when it is asked for, and ancestry has a direction', async () => {
  const { clone, first, advance } = project();
  const tip = advance({ 'b.txt': 'two\n' });
  expect([await obtain(clone, first), await obtain(clone, 'f'.repeat(40))]).toEqual([true, false]);
  expect([await contains(clone, tip, first), await contains(clone, first, tip)]).toEqual([true, false]);
});

test('a rebase carries only the change, even onto a rewritten branch, and takes its dates from the commits', async () => {
  const { clone, checkout, advance, build, changed } = project();
  advance({ 'leaked.txt': 'oops' });
  const change = await build({ 'a.txt': 'mended\n' });
  git(checkout, 'reset', '--hard', 'HEAD^');
  advance({ 'b.txt': 'two\n' });
  const tip = await fetchTip(clone);
  const rebased = await rebase(clone, change, tip);
  expect(changed(rebased)).toEqual(['M a.txt']);
  expect(git(clone.dir, 'log', '-1', '--format=%P %s %ct', refOf(rebased.commit))).toBe(
    `${tip} Mend the sum ${git(clone.dir, 'log', '-1', '--format=%ct', tip)}`,
  );
  const second = Math.floor(Date.now() / 1000);
  await expect.poll(() => Math.floor(Date.now() / 1000)).toBeGreaterThan(second);
  expect(await rebase(clone, change, tip)).toEqual(rebased);
});

test('a diff is bounded, and cut at the end of a line', async () => {
  const { clone, build } = project();
  const change = await build({ 'a.txt': 'a line of text\n'.repeat(50_000) });
  const [whole, cut] = await Promise.all([diff(clone, change), diff(clone, change, 1000)]);
  expect([whole.truncated, cut.truncated]).toEqual([false, true]);
  expect(whole.patch).toContain('-one\n+a line of text\n');
  expect(cut.patch).toBe(whole.patch.slice(0, whole.patch.lastIndexOf('\n', 999) + 1));
});
