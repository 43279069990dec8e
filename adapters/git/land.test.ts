import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commitWorkspace, land } from './index.ts';
import { git, project, write } from './testing/project.ts';

const hook = (origin, name, script) => write(origin, { [`hooks/${name}`]: `#!/bin/sh\n${script}\n` }, 0o755);

test('a replay says landed, also after the branch has moved on', async () => {
  const { clone, build, tip } = project();
  const { commit } = await build({ 'a.txt': 'two\n' });
  expect([await land(clone, commit), await land(clone, commit), tip()]).toEqual(['landed', 'landed', commit]);
  const next = await build({ 'a.txt': 'three\n' });
  await land(clone, next.commit);
  expect([await land(clone, commit), tip()]).toEqual(['landed', next.commit]);
});

test('a branch that went forward or back is left alone', async () => {
  const { clone, origin, build, advance, tip, first } = project();
  const early = await build({ 'a.txt': 'two\n' });
  const moved = advance({ 'b.txt': 'withdrawn' });
  expect([await land(clone, early.commit), tip()]).toEqual(['moved', moved]);
  const late = await build({ 'a.txt': 'two\n' });
  git(origin, 'update-ref', 'refs/heads/main', first);
  expect([await land(clone, late.commit), tip()]).toEqual(['moved', first]);
});

test('of six pushes at once, exactly one lands', async () => {
  const { clone, build, tip } = project();
  const changes = await Promise.all([1, 2, 3, 4, 5, 6].map((n) => build({ 'a.txt': `${n}` })));
  const outcomes = await Promise.all(changes.map(({ commit }) => land(clone, commit)));
  expect(outcomes).toEqual(changes.map(({ commit }) => (commit === tip() ? 'landed' : 'moved')));
  expect(outcomes).toContain('landed');
});

test('a push that arrived and then lost its connection has landed', async () => {
  const { clone, origin, build, tip } = project();
  hook(origin, 'reference-transaction', '[ "$1" = committed ] && kill -9 $PPID; exit 0');
  const { commit } = await build({ 'a.txt': 'two\n' });
  expect([await land(clone, commit), tip()]).toEqual(['landed', commit]);
});

test.for([
  ['GH006: Protected branch update failed for refs/heads/main.', /^Branch protection on "main".*GH006/s],
  ['Quota exceeded.', /^The push to "main" was refused.*pre-receive hook declined.*Quota exceeded/s],
])('a refusal quotes the remote: %s', async ([said, message]) => {
  const { clone, origin, build } = project();
  hook(origin, 'pre-receive', `echo '${said}' >&2; exit 1`);
  const { commit } = await build({ 'a.txt': 'two\n' });
  await expect(land(clone, commit)).rejects.toMatchObject({
    transient: false,
    message: expect.stringMatching(message),
  });
});

describe('where the repository is a checkout', () => {
  function inCheckout() {
    const made = project({ 'a.txt': 'one\n', 'b.txt': 'one\n', 'old/x': 'x', '.gitignore': '*.local\n' });
    made.clone.repo = made.checkout;
    return made;
  }

  const everyFile = (dir) =>
    readdirSync(dir, { recursive: true, encoding: 'utf8' }).map(
      (name) => `${name} ${statSync(join(dir, name)).ctimeMs}`,
    );

  test('a clean one follows the branch, and keeps its untracked files', async () => {
    const { clone, checkout, build } = inCheckout();
    write(checkout, { 'notes/mine': 'mine' });
    const { commit } = await build({ 'a.txt': 'two\n', 'notes/new': 'new', old: null });
    expect(await land({ ...clone, repo: `file://${checkout}` }, commit)).toBe('landed');
    expect(git(checkout, 'rev-parse', 'HEAD')).toBe(commit);
    expect(git(checkout, 'status', '--porcelain')).toBe('?? notes/mine');
    expect(readFileSync(join(checkout, 'a.txt'), 'utf8')).toBe('two\n');
  });

  test.for([
    ['an edit', (dir) => write(dir, { 'b.txt': 'mine' }), 'uncommitted changes: b.txt'],
    ['a staged file', (dir) => [write(dir, { c: 'mine' }), git(dir, 'add', 'c')], 'uncommitted changes: c'],
    ['an untracked file in the way', (dir) => write(dir, { 'new/file': 'mine' }), 'overwritten: new/file'],
    ['an ignored file in the way', (dir) => write(dir, { 'env.local': 'mine' }), 'overwritten: env.local'],
    ['a link in the way', (dir) => symlinkSync('old', join(dir, 'new')), 'overwritten: new'],
  ])('with %s, it is refused and not touched', async ([, soil, message]) => {
    const { clone, checkout, build } = inCheckout();
    const { commit } = await build({ '.gitignore': '', 'new/file': 'new', 'env.local': 'new' });
    soil(checkout);
    const before = everyFile(checkout);
    await expect(land(clone, commit)).rejects.toThrow(message);
    expect(everyFile(checkout)).toEqual(before);
  });

  test('an ignored file in a folder that becomes a file is not lost', async () => {
    const { clone, checkout, open } = inCheckout();
    const { path } = await open();
    write(path, { old: null });
    write(path, { old: 'now a file' });
    const { commit } = await commitWorkspace(clone, path);
    write(checkout, { 'old/env.local': 'mine' });
    await expect(land(clone, commit)).rejects.toThrow('overwritten: old/env.local');
    write(checkout, { 'old/env.local': null });
    expect(await land(clone, commit)).toBe('landed');
  });

  test('work on another branch does not matter, and a linked worktree that has the branch follows it', async () => {
    const { root, clone, checkout, build } = inCheckout();
    git(checkout, 'switch', '-c', 'feature');
    write(checkout, { 'a.txt': 'mine' });
    expect(await land(clone, (await build({ 'a.txt': 'two\n' })).commit)).toBe('landed');
    git(checkout, 'worktree', 'add', join(root, 'linked'), 'main');
    expect(await land(clone, (await build({ 'a.txt': 'three\n' })).commit)).toBe('landed');
    expect(['checkout', 'linked'].map((dir) => readFileSync(join(root, dir, 'a.txt'), 'utf8'))).toEqual([
      'mine',
      'three\n',
    ]);
  });

  test('a rebase of the branch that is under way is not disturbed', async () => {
    const { clone, checkout, build, advance, tip } = inCheckout();
    const before = advance({ 'c.txt': 'x' });
    const { commit } = await build({ 'a.txt': 'two\n' });
    git(checkout, '-c', 'sequence.editor=echo break >', 'rebase', '-i', 'HEAD^');
    await expect(land(clone, commit)).rejects.toThrow('checked out');
    expect([tip(), git(checkout, 'status', '--porcelain')]).toEqual([before, '']);
  });
});
