// Runs the built CLI as a user would, on a machine of the test's own making.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const bin = resolve(import.meta.dirname, '../../../dist/bin/pawl.js');

/** The only programs on the test's PATH, so that an agent CLI on the real machine is never found. */
const PROGRAMS = [
  'sh',
  'env',
  'git',
  'cat',
  'sleep',
  'ps',
  'grep',
  'sed',
  'head',
  'chmod',
  'rm',
  'cp',
  'mkdir',
  'bwrap',
  'script',
];

/** It lasts for one test; given `afterAll`, for a file. */
export function machine(atEnd = onTestFinished) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'pawl-cli-')));
  const [home, project, programs] = ['home', 'project', 'bin'].map((name) => join(root, name));
  for (const folder of [home, project, programs]) mkdirSync(folder);
  symlinkSync(process.execPath, join(programs, 'node'));
  const found = execFileSync('sh', ['-c', 'for p; do command -v "$p"; done; :', 'sh', ...PROGRAMS], {
    encoding: 'utf8',
  });
  for (const path of found.trim().split('\n')) symlinkSync(path, join(programs, path.split('/').at(-1)));

  const env = { HOME: home, PATH: programs };
  const children = [];
  atEnd(async () => {
    for (const { child } of children) child.kill();
    await Promise.all(children.map(({ done }) => done));
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  });

  function write(path, content = '') {
    const file = resolve(project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode: content.startsWith('#!') ? 0o755 : 0o644 });
    return file;
  }

  const git = (...words) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@localhost', ...words], {
      cwd: project,
      env,
      encoding: 'utf8',
    }).trim();

  function start(argv, options = {}) {
    const child = spawn(argv[0], argv.slice(1), { cwd: options.cwd ?? project, env: { ...env, ...options.env } });
    const run = { child, stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (run.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (run.stderr += text));
    if (options.input !== null) child.stdin.end(options.input);
    run.done = once(child, 'close').then(([code]) => ({
      code,
      stdout: run.stdout,
      stderr: run.stderr,
      json: () => JSON.parse(run.stdout),
    }));
    children.push(run);
    return run;
  }

  return {
    root,
    home,
    project,
    write,
    git,
    start,
    /** Gives the exit code and the output. */
    pawl: (...words) => start([bin, ...words]).done,
    install: (name, script = '') => write(join(programs, name), `#!/bin/sh\n${script}\n`),
    uninstall: (name) => rmSync(join(programs, name), { force: true }),
    commit(files) {
      for (const [path, content] of Object.entries(files)) write(path, content);
      git('init', '--quiet', '--initial-branch=main');
      git('add', '--', ...Object.keys(files));
      git('commit', '--quiet', '--message=Start');
      return git('rev-parse', 'HEAD');
    },
  };
}
