import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { write } from '../git/testing/project.ts';
import { rulesOf } from './confinement.ts';
import { confine, sandboxProblem, sandboxVariables } from './index.ts';
import { seatbelt } from './seatbelt.ts';

const noSandbox = !process.env.CI && (await sandboxProblem()) !== null;

let root;
const at = (...names) => names.map((name) => join(root, name));

beforeEach(() => {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'pawl-sandbox-')));
  const secrets = ['home/token', 'deploy.env', 'user/.ssh/id', 'user/.git-credentials', 'user/.config/gh/hosts.yml'];
  write(root, Object.fromEntries(secrets.map((name) => [name, 'secret\n'])));
  write(root, { 'home/work/a': 'work\n', 'home/objects/a': 'object\n', 'user/notes': 'notes\n', 'run/.keep': '' });
  vi.stubEnv('HOME', join(root, 'user'));
  vi.stubEnv('XDG_CONFIG_HOME', '');
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

const confinement = () => ({
  hidden: at('link', 'deploy.env', 'missing'),
  readable: at('home/objects'),
  writable: at('home/work'),
});

const output = ([program, ...args], cwd = root) =>
  new Promise((resolve) => execFile(program, args, { cwd }, (_error, stdout) => resolve(stdout.trim())));

/** What a command prints outside the sandbox, and then inside it. */
async function compare(argv, cwd) {
  symlinkSync('home', join(root, 'link'));
  return [await output(argv, cwd), await output(confine(argv, confinement()), cwd)];
}

describe.skipIf(noSandbox)('in the sandbox', () => {
  test('secrets and credentials are hidden, and what lies open inside a hidden folder is not', async () => {
    const secrets = 'home/token deploy.env user/.ssh/id user/.git-credentials user/.config/gh/hosts.yml';
    const [outside, inside] = await compare([
      'cat',
      ...secrets.split(' '),
      'home/work/a',
      'home/objects/a',
      'user/notes',
    ]);
    expect([outside, inside]).toEqual([`${'secret\n'.repeat(5)}work\nobject\nnotes`, 'work\nobject\nnotes']);
  });

  test('a login is hidden where a variable has moved it, and where it was before', async () => {
    write(root, {
      'moved/hosts.yml': 'secret\n',
      'moved-cargo/credentials.toml': 'secret\n',
      'user/.pgpass': 'secret\n',
    });
    vi.stubEnv('GH_CONFIG_DIR', join(root, 'moved'));
    vi.stubEnv('CARGO_HOME', join(root, 'moved-cargo'));
    vi.stubEnv('XDG_CONFIG_HOME', join(root, 'run'));
    const files = ['moved/hosts.yml', 'moved-cargo/credentials.toml', 'user/.config/gh/hosts.yml', 'user/.pgpass'];
    expect(await compare(['cat', ...files])).toEqual(['secret\n'.repeat(files.length).trim(), '']);
  });

  test("a registry's settings are hidden only if they hold a credential", async () => {
    const [login, mirror] = ['//registry.example/:_authToken=dummy', 'registry "https://mirror.example"'];
    write(root, { 'user/.npmrc': `${login}\n`, 'user/.yarnrc': mirror });
    expect(await compare(['cat', 'user/.npmrc', 'user/.yarnrc'])).toEqual([`${login}\n${mirror}`, mirror]);
  });

  test('a tool is found although PATH leads to it through a hidden folder', async () => {
    write(root, { 'versions/tool': '#!/bin/sh\necho found\n' }, 0o755);
    symlinkSync(join(root, 'versions'), join(root, 'run/current'));
    vi.stubEnv('XDG_RUNTIME_DIR', join(root, 'run'));
    vi.stubEnv('PATH', `${root}/run/current:${process.env.PATH}`);
    expect(await compare(['env', `PATH=${sandboxVariables(root).PATH}`, 'tool'])).toEqual(['found', 'found']);
  });

  test('only the workspace and temporary folders can be written', async () => {
    const script = 'for path; do [ -w "$path" ] && echo "$path"; done';
    // Unless it is itself in a temporary folder, this checkout stands for the rest of the disk.
    const elsewhere = /^\/(?:var\/)?tmp\//.test(process.cwd()) ? '/usr' : process.cwd();
    const [, inside] = await compare(['sh', '-c', script, 'sh', 'home/work', 'home/objects', 'user', elsewhere]);
    expect(inside).toBe('home/work\nuser');
  });

  test('the ssh agent and the user bus cannot be reached, and a server on loopback can', async () => {
    const servers = [...at('agent', 'run/bus'), { host: '127.0.0.1', port: 0 }].map((address) =>
      createServer((socket) => socket.end()).listen(address),
    );
    onTestFinished(() => servers.forEach((server) => server.close()));
    await Promise.all(servers.map((server) => once(server, 'listening')));
    vi.stubEnv('SSH_AUTH_SOCK', join(root, 'agent'));
    vi.stubEnv('XDG_RUNTIME_DIR', join(root, 'run'));
    const addresses = {
      agent: 'agent',
      bus: 'run/bus',
      loopback: { host: '127.0.0.1', port: servers[2].address().port },
    };
    const script = `for (const [name, address] of Object.entries(${JSON.stringify(addresses)}))
      net.connect(address, () => console.log(name)).on('error', () => {})`;
    const [outside, inside] = await compare([process.execPath, '-e', script]);
    expect([outside.split('\n').sort(), inside]).toEqual([['agent', 'bus', 'loopback'], 'loopback']);
  });

  test.runIf(process.platform === 'linux')(
    'no other process shows its environment, and root has no powers',
    async () => {
      const other = spawn('sleep', ['600'], { env: { PATH: process.env.PATH, KEY: 'secret' } });
      onTestFinished(() => other.kill());
      const script = `grep -ao KEY=secret /proc/${other.pid}/environ; grep CapEff /proc/self/status`;
      const [outside, inside] = await compare(['sh', '-c', script]);
      expect(outside).toContain('KEY=secret');
      expect(inside).toMatch(/^CapEff:\s0+$/);
    },
  );
});

test.runIf(process.platform === 'linux')('without bubblewrap the refusal says what to do', async () => {
  vi.stubEnv('PATH', root);
  expect(await sandboxProblem()).toMatch(/bwrap is not installed.*apt install bubblewrap.*sandbox: false/);
});

test('a Seatbelt profile opens a workspace after hiding its parent, and holds no path as text', () => {
  const rules = rulesOf({ hidden: at('home'), readable: [], writable: at('home/work') });
  const argv = seatbelt(rules.filter(({ path }) => path.startsWith(join(root, 'home'))));
  expect(argv.slice(1, 5)).toEqual(['-D', `P0=${root}/home`, '-D', `P1=${root}/home/work`]);
  expect(argv[6]).toMatch(/\(deny file-read-data [^\n]*"P0"[^]*\(allow file-read-data [^\n]*"P1"/);
  expect(argv[6]).not.toContain(root);
});
