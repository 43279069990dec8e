import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { commitWorkspace, discountSetup, prepareWorkspace, refOf, removeWorkspace, workspaceRef } from './index.ts';
import { git, orderFor, project, write } from './testing/project.ts';

const read = (...path) => readFileSync(join(...path), 'utf8');

describe('preparing', () => {
  test('a writer gets a clean, detached tree of the tip, with its history', async () => {
    const { advance, open } = project();
    const tip = advance({ 'b.txt': 'two\n' });
    const { path, base, commit } = await open();
    expect([base, commit, git(path, 'rev-parse', 'HEAD')]).toEqual([tip, tip, tip]);
    expect(git(path, 'status', '--porcelain', '--branch')).toBe('## HEAD (no branch)');
    expect(git(path, 'rev-list', '--count', 'main')).toBe('2');
  });

  test('other roles get exactly the change, else the base, however the branch has moved', async () => {
    const { advance, build, open, first } = project();
    const change = await build({ 'a.txt': 'mended\n' });
    const tip = advance({ 'b.txt': 'two\n' });
    const review = await open('reviewer', { change, base: tip });
    expect(review).toMatchObject(change);
    expect(git(review.path, 'rev-parse', 'HEAD')).toBe(change.commit);
    expect(git(review.path, 'diff', '--name-only', 'main')).toBe('a.txt');
    expect(await open('planner', { base: first })).toMatchObject({ base: first, commit: first });
    await expect(open('checks', { base: 'f'.repeat(40) })).rejects.toThrow('has no commit ffff');
  });

  test('a fixer continues the change, and the result is still one commit on the base', async () => {
    const { build, open, clone, changed, first } = project();
    const { path } = await open('fixer', { base: first, change: await build({ 'a.txt': 'mended\n' }) });
    write(path, { 'b.txt': 'more\n' });
    const result = await commitWorkspace(clone, path);
    expect(git(clone.dir, 'rev-parse', `${result.commit}^`)).toBe(first);
    expect(changed(result)).toEqual(['M a.txt', 'A b.txt']);
  });

  test('work made on another base is carried over, conflict markers and all', async () => {
    const { advance, build, open } = project();
    const change = await build({ 'a.txt': 'ours\n', 'new.txt': 'new\n' });
    const tip = advance({ 'a.txt': 'theirs\n' });
    const { path, base, conflicts } = await open('fixer', { change });
    expect({ base, conflicts }).toEqual({ base: tip, conflicts: ['a.txt'] });
    expect(read(path, 'a.txt')).toMatch(/^<{7} .*\ntheirs\n={7}\nours\n>{7} /);
    expect(read(path, 'new.txt')).toBe('new\n');
  });

  test("an export is exact and writable, whatever the attributes or the owner's git config say", async () => {
    const files = {
      '.gitattributes': 'a.txt export-ignore\nb.txt export-subst\n',
      'a.txt': 'a\n',
      'b.txt': '$Format:%H$\n',
    };
    const { root, open, checkout, advance } = project(files);
    write(checkout, { 'run.sh': '#!/bin/sh\n' }, 0o755);
    advance({});
    write(root, { gitconfig: '[core]\nautocrlf = true\n' });
    vi.stubEnv('GIT_CONFIG_GLOBAL', join(root, 'gitconfig')).stubEnv('GIT_OBJECT_DIRECTORY', join(root, 'elsewhere'));
    onTestFinished(() => void vi.unstubAllEnvs());
    const { path } = await open('deploy');
    expect(readdirSync(path).sort()).toEqual([...Object.keys(files), 'run.sh']);
    for (const [name, content] of Object.entries(files)) expect(read(path, name)).toBe(content);
    expect(statSync(join(path, 'run.sh')).mode & 0o700).toBe(0o700);
  });

  test('SHA-256 and shallow repositories work', async () => {
    const long = project({ 'a.txt': 'one\n' }, { initFlags: ['--object-format=sha256'] });
    const { commit } = await long.build({ 'a.txt': 'two\n' });
    expect(commit).toHaveLength(64);
    expect(git((await long.open()).path, 'status', '--porcelain')).toBe('');

    const { root, origin, clone, advance, open } = project();
    advance({ 'b.txt': 'two\n' });
    git(root, 'clone', '--depth=1', `file://${origin}`, 'shallow');
    clone.repo = join(root, 'shallow');
    expect(git((await open()).path, 'rev-list', '--count', 'HEAD')).toBe('1');
  });
});

describe('committing', () => {
  test('an unchanged tree gives the base, even after commits that cancel out', async () => {
    const { open, clone, first } = project({ 'a.txt': 'one\n', '.gitignore': '*.log\n' });
    const { path } = await open();
    git(path, 'commit', '--allow-empty', '-m', 'Nothing');
    write(path, { 'a.txt': 'one\n', 'debug.log': 'noise' });
    expect(await commitWorkspace(clone, path)).toEqual({ base: first, commit: first });
  });

  test('the commit is anchored, says where it came from, and is the same on a repeat', async () => {
    const { open, clone, show } = project();
    const { path, attempt } = await open();
    write(path, { 'a.txt': 'two\n' });
    const change = await commitWorkspace(clone, path, 'Counted\0 again.');
    expect(await commitWorkspace(clone, path)).toEqual(change);
    git(clone.dir, 'gc', '--prune=now');
    expect(show(refOf(change.commit), 'a.txt')).toBe('two');
    expect(git(clone.dir, 'log', '-1', '--format=%cn%n%B', workspaceRef(path))).toBe(
      `Pawl\nMend the sum\n\nCounted again.\n\nPawl-Item: item\nPawl-Attempt: ${attempt}`,
    );
  });

  test.for(
    Object.entries({
      'made commits on a branch': (path) => [git(path, 'switch', '-c', 'fix'), git(path, 'commit', '-am', 'Mine')],
      'moved HEAD': (path) => git(path, 'checkout', '--orphan', 'elsewhere'),
      'deleted .git': (path) => write(path, { '.git': null }),
      'redirected .git': (path) => [write(path, { '.git': null }), write(path, { '.git': 'gitdir: /nowhere\n' })],
      'left a lock and a broken index': (path) => write(path, { '.git/index.lock': '', '.git/index': 'junk' }),
      'hid its edit from git': (path) => git(path, 'update-index', '--assume-unchanged', 'a.txt'),
      'excluded its file': (path) => write(path, { '.git/info/exclude': 'b.txt\n' }),
    }),
  )('the files count when the agent %s', async ([, mischief]) => {
    const { open, clone, changed, first } = project();
    const { path } = await open();
    write(path, { 'a.txt': 'two\n', 'b.txt': 'new\n' });
    mischief(path);
    const change = await commitWorkspace(clone, path);
    expect(git(clone.dir, 'rev-parse', `${change.commit}^@`)).toBe(first);
    expect(changed(change)).toEqual(['M a.txt', 'A b.txt']);
  });

  test("a workspace's config and hooks never run, and reach no other workspace", async () => {
    const { root, open, clone, show } = project();
    const { path } = await open();
    const trap = join(root, 'trap');
    write(root, { trap: `#!/bin/sh\ntouch ${root}/sprung\n` }, 0o755);
    write(path, { '.git/hooks/reference-transaction': read(trap), '.git/hooks/post-index-change': read(trap) }, 0o755);
    git(path, 'config', 'filter.trap.clean', trap);
    git(path, 'config', 'core.fsmonitor', trap);
    write(path, { '.gitattributes': '* filter=trap\n', 'a.txt': 'two\n' });
    const change = await commitWorkspace(clone, path);
    git((await open('reviewer', { change })).path, 'status');
    expect(show(change.commit, 'a.txt')).toBe('two');
    expect(existsSync(join(root, 'sprung'))).toBe(false);
  });

  test('nested repositories give their files, and real submodules stay', async () => {
    const { open, clone, changed, checkout, first, origin } = project({ 'a.txt': 'one\n', was: 'a file\n' });
    git(checkout, 'update-index', '--add', '--cacheinfo', `160000,${first},module`);
    git(checkout, 'commit', '-m', 'Add a submodule');
    git(checkout, 'push', origin, 'main');
    const { path } = await open();
    write(path, { was: null });
    write(path, { 'lib/x.js': 'x', 'lib/deep/y.js': 'y', 'was/z.js': 'z', 'odd/.GIT/w': 'w' });
    for (const dir of ['lib/deep', 'lib', 'was', 'odd/.GIT']) git(join(path, dir), 'init');
    for (const dir of ['lib', 'was']) git(join(path, dir), 'commit', '--allow-empty', '-m', 'Inner');
    expect(changed(await commitWorkspace(clone, path))).toEqual([
      'A lib/deep/y.js',
      'A lib/x.js',
      'D was',
      'A was/z.js',
    ]);
  });

  test('deletions, modes, links and awkward names are all kept', async () => {
    const { open, clone, changed } = project({ gone: '1', tool: '2', 'dir/a': '3', 'other/a': '3', file: '4' });
    const { path } = await open();
    write(path, { gone: null, dir: null, file: null, '-n *\n:é': 'x' });
    write(path, { 'file/inner': '5' });
    chmodSync(join(path, 'tool'), 0o755);
    symlinkSync('other', join(path, 'dir'));
    expect(changed(await commitWorkspace(clone, path))).toEqual([
      'A "-n *\\n:\\303\\251"',
      'A dir',
      'D dir/a',
      'D file',
      'A file/inner',
      'D gone',
      'M tool',
    ]);
  });

  test.runIf(process.platform === 'linux')('a name need not be UTF-8', async () => {
    const { open, clone, changed } = project();
    const { path } = await open();
    writeFileSync(Buffer.from(`${path}/caf\xe9`, 'latin1'), 'x');
    expect(changed(await commitWorkspace(clone, path))).toEqual(['A "caf\\351"']);
  });
});

describe('copied files and setup', () => {
  test('copies are never committed, even if tracked, edited, committed or unignored by the agent', async () => {
    const { root, open, clone, changed } = project({ 'settings.json': 'public' });
    write(root, { '.env': 'SECRET', 'settings.json': 'SECRET', 'clés/a': 'SECRET', 'conf/.env': 'SECRET' });
    const copies = ['.env', 'settings.json', 'clés/', 'conf/.env'].map((to) => ({ from: join(root, to), to }));
    const { path } = await open('builder', {}, copies);
    expect(copies.every(({ to }) => existsSync(join(path, to)))).toBe(true);
    await discountSetup(clone, path);
    write(path, { '.gitignore': '!.env\n', '.env': 'SECRET=2', 'clés/b': 'SECRET', 'conf/app.json': '{}' });
    git(path, 'add', '-Af');
    git(path, 'commit', '-m', 'Everything');
    expect(changed(await commitWorkspace(clone, path))).toEqual(['A .gitignore', 'A conf/app.json']);
    expect(git(clone.dir, 'cat-file', '--batch-all-objects', '--batch')).not.toContain('SECRET');
  });

  test('a copy never follows a link in the commit, and a missing one is named', async () => {
    const { root, open, checkout, advance } = project();
    write(root, { secret: 'SECRET', 'outside/kept': 'kept' });
    symlinkSync(join(root, 'outside/kept'), join(checkout, '.env'));
    symlinkSync(join(root, 'outside'), join(checkout, 'conf'));
    advance({});
    const copy = (to, from = 'secret') => open('checks', {}, [{ from: join(root, from), to }]);
    expect(read((await copy('.env')).path, '.env')).toBe('SECRET');
    await expect(copy('conf/kept')).rejects.toThrow('"conf" is a symbolic link');
    await expect(copy('x', 'absent')).rejects.toThrow('absent does not exist');
    expect(read(root, 'outside/kept')).toBe('kept');
  });

  test("what setup made or changed is not the agent's change", async () => {
    const { open, clone, changed, first, show } = project({ lock: '1', manifest: '1', stale: '1', 'src/a': '1' });
    const { path } = await open();
    write(path, { lock: 'setup', manifest: 'setup', stale: null, 'dist/a': 'built', 'src/a.map': 'built' });
    await discountSetup(clone, path);
    expect(await commitWorkspace(clone, path)).toEqual({ base: first, commit: first });

    write(path, {
      manifest: 'agent',
      'src/b': 'agent',
      'dist/a': 'rebuilt',
      'dist/b': 'agent',
      'src/a.map': 'rebuilt',
    });
    const change = await commitWorkspace(clone, path);
    expect(changed(change)).toEqual(['A dist/b', 'M manifest', 'A src/b']);
    expect(show(change.commit, 'manifest')).toBe('agent');
  });
});

describe('removing', () => {
  test("a writer's uncommitted work is anchored first, and a repeat is harmless", async () => {
    const { root, open, clone, show } = project();
    const { path } = await open();
    write(path, { 'a.txt': 'unfinished\n', 'cache/module': 'x' });
    chmodSync(join(path, 'cache'), 0o555);
    await removeWorkspace(clone, path);
    await removeWorkspace(clone, path);
    expect(readdirSync(join(root, 'home/workspaces'))).toEqual([]);
    expect(show(workspaceRef(path), 'a.txt')).toBe('unfinished');
  });

  test('work that cannot be anchored stays', async () => {
    const { open, clone } = project();
    const { path } = await open();
    write(path, { 'a.txt': 'unfinished\n' });
    rmSync(clone.dir, { recursive: true });
    await expect(removeWorkspace(clone, path)).rejects.toThrow('not a git repository');
    expect(read(path, 'a.txt')).toBe('unfinished\n');
  });

  test("nothing of a reviewer's is kept", async () => {
    const { open, clone } = project();
    const { path } = await open('reviewer');
    write(path, { 'a.txt': 'tampered\n' });
    await removeWorkspace(clone, path);
    expect(git(clone.dir, 'log', '--all', '--format=%s')).toBe('Outside work');
  });

  test('a folder deleted by hand does not undo the work that was committed from it', async () => {
    const { open, clone, show } = project();
    const { path } = await open();
    write(path, { 'a.txt': 'finished\n' });
    await commitWorkspace(clone, path);
    rmSync(path, { recursive: true });
    await removeWorkspace(clone, path);
    expect(show(workspaceRef(path), 'a.txt')).toBe('finished');
  });

  test('preparing a used path again loses nothing', async () => {
    const { open, clone, show } = project();
    const { path } = await open();
    write(path, { 'a.txt': 'unfinished\n' });
    await prepareWorkspace(clone, path, orderFor('builder'));
    expect([read(path, 'a.txt'), show(workspaceRef(path), 'a.txt')]).toEqual(['one\n', 'unfinished']);
  });
});
