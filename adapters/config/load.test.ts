import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { freshConfig, loadConfig, policyOf, readEnv, secretPaths } from './index.ts';
import { findCollector } from './locate.ts';

const folder = mkdtempSync(join(tmpdir(), 'pawl-config-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

function write(content, name = 'pawl.yaml') {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
const load = (content) => loadConfig(write(content));
const minimal = 'repo: .\nagents:\n  script: { kind: command, argv: [./agent.sh] }\n';

describe('a config', () => {
  test('needs only a repository and one agent', () => {
    const config = load(minimal);
    expect(config).toMatchObject({
      repo: folder,
      branch: 'main',
      listen: { host: '127.0.0.1', port: 0 },
      sandbox: true,
    });
    expect(config.agents[0]).toMatchObject({ argv: [join(folder, 'agent.sh')], timeout: 1_800_000 });
    expect(config.taxonomy[0].id).toBe('bug');
    expect(policyOf(config)).toMatchObject({
      slots: 2,
      repairs: 0,
      hasChecks: false,
      release: 'none',
      trust: { 'release-production': 1 },
      roles: { builder: { cli: 'script', model: null, effort: null, account: null, unsafe: false } },
      budget: { attempts: null, tokens: null },
    });
  });

  test('resolves paths, durations and selections, and survives JSON', () => {
    const config = load(`
repo: git@example.com:acme/shop.git
home: ./state
listen: '[::1]:8080'
agents:
  codex:
    kind: codex
    models: { big: [low, medium, high] }
    accounts: { work: { home: ~/.codex } }
roles: { builder: { effort: low }, reviewer: { cli: codex } }
escalation: [{ effort: high }]
budget: { tokens: 2_000_000 }
workspace: { copy: [./.env] }
deploy: { argv: [./deploy.sh, ./as-typed], envFile: deploy.env, revision: 'https://shop.test/rev', settle: 1.5m }
trust: { release-production: 3 }
`);
    expect(JSON.parse(JSON.stringify(config))).toEqual(config);
    expect(config).toMatchObject({
      repo: 'git@example.com:acme/shop.git',
      listen: { host: '::1', port: 8080 },
      workspace: { copy: [{ from: join(folder, '.env'), to: '.env' }] },
      deploy: { argv: [join(folder, 'deploy.sh'), './as-typed'], revision: 'https://shop.test/rev', settle: 90_000 },
    });
    expect(policyOf(config)).toMatchObject({
      release: 'deploy',
      trust: { 'release-production': 3 },
      roles: { reviewer: { cli: 'codex', model: 'big', effort: 'low', account: 'work' } },
      escalation: [{ model: 'big', effort: 'high' }],
      budget: { tokens: 2_000_000 },
    });
    expect(secretPaths(config)).toEqual(
      expect.arrayContaining([join(folder, 'state'), join(folder, 'deploy.env'), join(homedir(), '.codex')]),
    );
  });

  test('keeps words that look like numbers or booleans as typed', () => {
    const config = load(`${minimal}branch: 1.10\nchecks: [[true], [chmod, 0644, 1e3]]\nsandbox: No`);
    expect(config).toMatchObject({ branch: '1.10', checks: [['true'], ['chmod', '0644', '1e3']], sandbox: false });
  });

  test.each([`\uFEFF${minimal}`, minimal.replaceAll('\n', '\r\n'), minimal.replaceAll('\n', '\r')])(
    'reads the same however it was saved: %j',
    (saved) => expect(load(saved)).toEqual(load(minimal)),
  );

  test.each([
    ['slot: 3', 'line 4: slot is not a known key. Did you mean "slots"?'],
    ['workspace:\n  setpu: []', 'line 5: workspace.setpu is not a known key. Did you mean "setup"?'],
    ['launcher: sytemd', 'line 4: launcher cannot be "sytemd". Did you mean "systemd"?'],
    ['  other: { kind: comand }', 'line 4: agents.other.kind cannot be "comand". Did you mean "command"?'],
    ['roles:\n  reviewer: { cli: scrip }', 'line 5: roles.reviewer.cli "scrip" is not offered. Did you mean "script"?'],
    ['escalation: [{ unsafe: true }]', 'line 4: escalation[0].unsafe is not allowed'],
    ['slots: 0', 'line 4: slots must be at least 1'],
    ['slots: 1.5', 'line 4: slots must be a whole number'],
    ['checks:\n  - npm test', 'line 5: checks[0] must be a list such as [npm, test], never shell text'],
    ['checks:', 'line 4: checks is empty'],
    ['checksTimeout: 30', 'line 4: checksTimeout must be a number with a unit'],
    ['checksTimeout: 30d', 'line 4: checksTimeout must be above 0 and at most 7d'],
    ['deploy: { argv: [./deploy.sh] }', 'line 4: deploy.revision is missing'],
    ['listen: localhost:70000', 'line 4: listen must be HOST:PORT'],
    ['workspace: { copy: [a/../../x] }', 'line 4: workspace.copy[0] must be a file beside or below this one'],
    ['branch: --force', 'line 4: branch is not a valid branch name'],
    ['repo: other', 'line 4: repo is given twice'],
    ['checks: [[npm', 'line 4: the file is not valid YAML'],
    ['checks: *missing', 'the file is not valid YAML'],
  ])('refuses %j', (addition, message) => expect(() => load(minimal + addition)).toThrow(message));

  test('is refused where pull requests would be opened in another repository than the one pushed to', () => {
    const naming = (name) =>
      `${minimal.replace('.', 'git@github.com:Acme/Shop.git')}github: { repo: ${name}, tokenFile: t }`;
    expect(load(naming('acme/shop')).github.repo).toBe('acme/shop');
    expect(() => load(naming('acme/site'))).toThrow('line 4: github.repo must be Acme/Shop');
  });

  test('is refused by name when missing, oversized or not text', () => {
    expect(() => loadConfig(join(folder, 'none.yaml'))).toThrow(expect.objectContaining({ code: 'config-missing' }));
    expect(() => load('#'.repeat(2 ** 20 + 1))).toThrow('larger than 1 MiB');
    expect(() => load(Buffer.from(`\uFEFF${minimal}`, 'utf16le'))).toThrow('utf-8');
  });

  test('has a home of its own, which a quick look finds too', async () => {
    vi.stubEnv('XDG_STATE_HOME', '/state');
    const [one, other] = [write(minimal), write(minimal, 'other.yaml')];
    expect(loadConfig(one).home).toMatch(/^\/state\/pawl\/pawl-config-\w+-[0-9a-f]{8}$/);
    expect(loadConfig(other).home).not.toBe(loadConfig(one).home);
    expect(await findCollector(one)).toEqual({ home: loadConfig(one).home, host: '127.0.0.1' });
    expect(await findCollector(write('home: ./state\nlisten: "[::1]:0"\nslot: 3'))).toEqual({
      home: join(folder, 'state'),
      host: '::1',
    });
  });

  test('is read afresh by the getter, which never falls back on an older one', () => {
    const current = freshConfig(write(`${minimal}slots: 3`));
    expect(current()).toBe(current());
    write(`${minimal}slots: 4`);
    expect(current().slots).toBe(4);
    write(`${minimal}slots: x`);
    expect(current).toThrow('slots');
    expect(current).toThrow('slots');
  });
});

describe('an env file', () => {
  const read = (content, env = {}) => readEnv({ env, envFile: write(content, 'test.env') });

  test('gives variables and secrets, with `env` on top', () => {
    const saved = '\uFEFF# keys\r\nexport A = one two # note\r\n\r\nB="x#y\r\nz"\r\nC=\r\nD=old';
    expect(read(saved, { D: 'new' })).toEqual({
      env: { A: 'one two', B: 'x#y\nz', C: '', D: 'new' },
      secrets: ['one two', 'x#y\nz', 'old'],
    });
  });

  test.each(['hunter2', 'B="hunter2', 'B=hunter#2'])('refuses %s by its line, without showing it', (line) => {
    expect(() => read(`A=1\n${line}\n`)).toThrow(/^(?!.*hunter).*line 2: expected NAME=value/);
  });
});
