// A real repository for tests: a bare remote, a checkout of it that stands for other people, and a home for Pawl.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { commitWorkspace, prepareWorkspace } from '../index.ts';

const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null' };

export const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Owner', '-c', 'user.email=owner@example.com', ...args], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

/** Writes files below a folder; null removes one. */
export function write(dir, files, mode = 0o644) {
  for (const [name, content] of Object.entries(files)) {
    const file = join(dir, name);
    mkdirSync(dirname(file), { recursive: true });
    if (content === null) rmSync(file, { recursive: true });
    else writeFileSync(file, content, { mode });
  }
}

export const orderFor = (role, rest = {}) => ({
  attempt: 'attempt',
  item: 'item',
  role,
  selection: null,
  base: null,
  change: null,
  task: { title: 'Mend the sum' },
  ...rest,
});

export function project(files = { 'a.txt': 'one\n' }, { initFlags = [], atEnd = onTestFinished } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'pawl-git-')));
  atEnd(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const [origin, checkout] = [join(root, 'origin.git'), join(root, 'checkout')];
  git(root, 'init', '--bare', '-b', 'main', ...initFlags, origin);
  git(root, 'init', '-b', 'main', ...initFlags, checkout);
  const clone = { dir: join(root, 'home/clone'), repo: origin, branch: 'main' };
  let attempts = 0;

  /** Somebody else commits to the branch. */
  function advance(changes) {
    write(checkout, changes);
    git(checkout, 'add', '-A');
    git(checkout, 'commit', '--allow-empty', '-m', 'Outside work');
    git(checkout, 'push', '--force', origin, 'main');
    return git(checkout, 'rev-parse', 'HEAD');
  }

  async function open(role = 'builder', order = {}, copies = []) {
    const attempt = `attempt-${++attempts}`;
    const path = join(root, 'home/workspaces', attempt);
    return { attempt, path, ...(await prepareWorkspace(clone, path, orderFor(role, { attempt, ...order }), copies)) };
  }

  /** A builder's finished work on the tip. */
  async function build(changes) {
    const { path } = await open();
    write(path, changes);
    return commitWorkspace(clone, path);
  }

  return {
    root,
    origin,
    checkout,
    clone,
    first: advance(files),
    advance,
    open,
    build,
    tip: () => git(clone.repo, 'rev-parse', 'main'),
    show: (commit, name) => git(clone.dir, 'show', `${commit}:${name}`),
    changed: ({ base, commit }) =>
      git(clone.dir, 'diff-tree', '-r', '--name-status', base, commit)
        .replaceAll('\t', ' ')
        .split('\n')
        .filter(Boolean),
  };
}
