import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { git, write } from '../../adapters/git/testing/project.ts';
import { processLauncher } from '../../adapters/process/index.ts';
import { sandboxProblem } from '../../adapters/sandbox/index.ts';
import { changed, linger, rig } from '../collector/attempts/testing/rig.ts';
import { requireWhole } from './whole.ts';

const noSandbox = !process.env.CI && (await sandboxProblem()) !== null;

afterEach(() => vi.unstubAllEnvs());

describe('an agent', () => {
  test.for([
    ['exit 75', 'rate-limited'],
    ['exit 124', 'timed-out'],
    ['exit 2', 'engine-down'],
    ['exit 126', 'engine-down'],
    ['exit 127', 'engine-down'],
    ['kill -9 $$', 'interrupted'],
    ['exit 1', 'invalid-result'],
    ['echo And that is all.', 'invalid-result'],
  ])('that ends with `%s` is %s, and its work is kept', async ([ending, fault]) => {
    const it = await rig(`echo half > b.txt; ${changed}; ${ending}`);
    const report = await it.run();
    expect([report.fault, it.show(report.commit, 'b.txt')]).toEqual([fault, 'half']);
    expect(existsSync(it.folder.workspace)).toBe(true);
  });

  test('that is not installed is engine-down', async () => {
    const it = await rig('', { agent: { argv: ['no-such-agent'] } });
    expect(await it.run()).toMatchObject({ fault: 'engine-down', detail: expect.stringContaining('no-such-agent') });
  });

  test('that answers a stop with a result and exit 0 is still interrupted', async () => {
    const it = await rig(`finish() { ${changed}; exit 0; }; trap finish TERM; echo new > b.txt; ${linger}`);
    await it.attempts.launch(it.order());
    await it.lingering();
    await it.attempts.stop(it.live(true));
    expect(await it.report()).toMatchObject({ fault: 'interrupted' });
  });

  test('that reviews gets the commit, and nothing it changes is kept', async () => {
    const verdict = `printf '{"verdict":"approved","commit":"%s"}' "$(git rev-parse HEAD)"`;
    const it = await rig(`echo meddling > a.txt; ${verdict}`);
    const change = { base: it.repo.first, commit: it.repo.advance({ 'b.txt': 'new' }) };
    expect(await it.run('reviewer', { change })).toMatchObject({ ...change, result: { commit: change.commit } });
    expect(existsSync(it.folder.workspace)).toBe(false);
  });

  test('finds the copied files and what setup made, and neither is committed', async () => {
    const workspace = { copy: ['local.ini'], setup: [['sh', '-c', 'echo made > made.txt']] };
    const it = await rig(`cat local.ini made.txt > b.txt; ${changed}`, { workspace, files: { 'local.ini': 'x\n' } });
    const { commit } = await it.run();
    expect(it.show(commit, 'b.txt')).toBe('x\nmade');
    expect(it.show(commit, '').split('\n').slice(2)).toEqual(['a.txt', 'b.txt']);
  });

  test('keeps what it adds to a folder that setup made, and is heard to have edited a file that setup made', async () => {
    const workspace = { setup: [['sh', '-c', 'mkdir gen; touch gen/édité gen/untouched']] };
    const it = await rig(`echo new > gen/added; sleep 0.05; echo new > gen/édité; ${changed}`, { workspace });
    const { commit, result } = await it.run();
    expect(it.show(commit, 'gen').split('\n').slice(2)).toEqual(['added']);
    expect(result.summary).toMatch(/Edited but not committed.*: gen\/édité$/);
  });

  test('that prints 200 MB, much of it on one line, is followed within a 48 MB heap', async () => {
    const flood = 'yes 0123456789012345678901234567890123456789 | head -c 100000000; head -c 100000000 /dev/zero';
    const it = await rig(`${flood}; echo; ${changed}`, {
      agent: { envFile: 'a.env' },
      files: { 'a.env': 'KEY=hunter2' },
    });
    const { start } = processLauncher;
    vi.spyOn(processLauncher, 'start').mockImplementationOnce(({ argv: [node, ...args], ...launch }) =>
      start({ ...launch, argv: [node, '--max-old-space-size=48', ...args] }),
    );
    expect(await it.run()).toMatchObject({ type: 'built' });
    expect(statSync(it.folder.log).size).toBeGreaterThan(200_000_000);
  });
});

describe('setup', () => {
  test('that fails gives its output, and no agent starts', async () => {
    const it = await rig('touch "$OUT/ran"', { workspace: { setup: [['sh', '-c', 'echo no registry >&2; exit 3']] } });
    const detail = expect.stringMatching(/exited with 3\.\nno registry$/);
    expect(await it.run()).toMatchObject({ fault: 'setup-failed', commit: null, detail });
    expect(existsSync(`${it.root}/ran`)).toBe(false);
  });

  test('fails with the cause when the repository cannot be reached', async () => {
    const it = await rig(changed, { repo: './gone.git' });
    expect(await it.run()).toMatchObject({ fault: 'setup-failed', detail: expect.stringContaining('gone.git') });
  });
});

describe('checks', () => {
  test('stop at the first that fails, with the end of its output', async () => {
    const it = await rig('seq 100000; exit 1', { checks: [['true'], ['./script.sh'], ['touch', 'later']] });
    const { type, result } = await it.run('checks');
    expect([type, result.passed]).toEqual(['checked', false]);
    expect(result.output).toMatch(/script\.sh` exited with 1\.\n[^]*\n100000$/);
    expect(it.read(it.folder.log)).not.toContain('later');
    expect(existsSync(it.folder.workspace)).toBe(false);
  });

  test('that run out of time have neither passed nor failed', async () => {
    const it = await rig('', { checks: [['sleep', '600']], checksTimeout: '200ms' });
    expect(await it.run('checks')).toMatchObject({ fault: 'timed-out' });
  });

  test.skipIf(noSandbox)("in the sandbox can install, test and use git, but cannot read Pawl's secrets", async () => {
    const secrets =
      '../../token ../../attempts/*/spec.json "$OUT/deploy.env" "$OUT/account/auth.json" "$OUT/pawl.yaml"';
    const it = await rig(`git log --format=%s -1; cat ${secrets} > "$OUT/seen" 2>/dev/null; npm test`, {
      sandbox: true,
      files: { 'deploy.env': 'KEY=hunter2', 'account/auth.json': 'login' },
      agent: { accounts: { work: { home: './account' } } },
      deploy: { envFile: './deploy.env' },
      workspace: { setup: [['npm', 'ci', '--offline', '--no-audit']], env: { OUT: '../../..' } },
      checks: [['./script.sh']],
    });
    const manifest = { dependencies: { sum: 'file:sum' } };
    const packages = { '': manifest, sum: {}, 'node_modules/sum': { resolved: 'sum', link: true } };
    it.repo.advance({
      '.npmrc': 'update-notifier=false',
      'package.json': JSON.stringify({ ...manifest, scripts: { test: 'cat node_modules/sum/answer' } }),
      'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages }),
      'sum/package.json': '{}',
      'sum/answer': 'installed',
    });
    const { result } = await it.run('checks');
    expect(result).toEqual({ passed: true, output: expect.stringMatching(/^Outside work[^]*installed$/) });
    expect(it.read('seen')).toBe('');
  });

  test.runIf(process.platform === 'linux')('are refused, with the remedy, where no sandbox works', async () => {
    const it = await rig('touch "$OUT/ran"', { sandbox: true, checks: [['./script.sh']] });
    write(it.root, { 'bin/bwrap': '#!/bin/sh\necho No permissions to create a namespace >&2; exit 1\n' }, 0o755);
    vi.stubEnv('PATH', `${it.root}/bin:${process.env.PATH}`);
    const detail = expect.stringMatching(/No permissions.*Install bubblewrap.*sandbox: false/);
    expect(await it.run('checks')).toMatchObject({ fault: 'setup-failed', detail });
    expect(existsSync(`${it.root}/ran`)).toBe(false);
  });
});

describe('a deploy', () => {
  test("runs in an export of the commit, and it alone gets the deploy's secrets", async () => {
    const it = await rig('echo "$PAWL_COMMIT $KEY" $(ls -A) > "$OUT/deployed"', {
      files: { 'deploy.env': 'KEY=hunter2' },
      deploy: { envFile: './deploy.env' },
      workspace: { setup: [['sh', '-c', 'touch "made$KEY"']] },
    });
    const change = { base: it.repo.first, commit: it.repo.first };
    it.repo.advance({ 'later.txt': '' });
    expect(await it.run('deploy', { change })).toMatchObject({ type: 'shipped', ...change });
    expect(it.read('deployed')).toBe(`${change.commit} hunter2 a.txt made`);
    expect(existsSync(it.folder.workspace)).toBe(false);
  });

  test.for(['deploy', 'builder'])('with holes in its export is refused at the %s, unless declared', async (role) => {
    const it = await rig('touch "$OUT/deployed"');
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 1\n`;
    const whole = it.repo.advance({ 'art/logo.png': pointer, 'vendor/lib/a': '' });
    write(it.repo.checkout, { 'vendor/lib/a': null });
    git(it.repo.checkout, 'rm', '-r', '--cached', 'vendor');
    git(it.repo.checkout, 'update-index', '--add', '--cacheinfo', `160000,${whole},vendor/lib`);
    const holed = it.repo.advance({ 'art/.gitattributes': '*.png filter=lfs -text\n' });

    const { fault, detail } = await it.run(role);
    expect([fault, existsSync(join(it.repo.root, 'deployed'))]).toEqual(['setup-failed', false]);
    expect(detail).toMatch(/submodules \(vendor\/lib\) and Git LFS .*\(art\/logo.png\).*without: \[submodules, lfs\]/);

    const check = (commit, without) =>
      requireWhole({ deploy: { without } }, { dir: join(it.folder.path, '../../clone') }, commit);
    await expect(check(holed, ['submodules'])).rejects.toThrow('would hold Git LFS');
    await expect(check(holed, ['submodules', 'lfs'])).resolves.toBeUndefined();
    await expect(check(whole, [])).resolves.toBeUndefined();
  });

  test.for([
    ['exit 75', 'deploy-failed', '30m'],
    ['kill $$', 'interrupted', '30m'],
    ['trap "exit 0" TERM; sleep 600', 'timed-out', '500ms'],
  ])('that ends with `%s` is %s', async ([script, fault, timeout]) => {
    const it = await rig(script, { deploy: { timeout } });
    expect(await it.run('deploy')).toMatchObject({ fault });
  });
});

test('no secret from an env file reaches the log, the report, the commit message or the spec', async () => {
  const script = `printf hun; echo aside >&2; sleep 0.1; echo ter2; cat "$OUT/deploy.env" .env >&2; echo new > b.txt
    printf '{"outcome":"changed","summary":"The key is %s."}' "$KEY"`;
  const it = await rig(script, {
    files: { 'a.env': 'KEY=hunter2\nMODE=changed', 'deploy.env': 'A=swordfish\n', '.env': 'B=letmein\n' },
    agent: { envFile: './a.env' },
    deploy: { envFile: './deploy.env' },
    workspace: { copy: ['.env'] },
  });
  const report = await it.run();
  expect(report.result).toEqual({ outcome: 'changed', summary: 'The key is ***.' });
  expect(it.read(it.folder.log)).toContain('A=***');
  const kept = [it.folder.log, it.folder.report, it.folder.spec].map((file) => readFileSync(file, 'utf8'));
  kept.push(it.git('log', '-1', report.commit));
  expect(kept.join()).not.toMatch(/ter2|swordfish|letmein/);
});
