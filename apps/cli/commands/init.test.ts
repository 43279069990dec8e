import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../../adapters/config/index.ts';
import { bin, machine } from '../testing/pawl.ts';

const npmProject = { 'package.json': '{"scripts":{"test":"node --test"}}', 'package-lock.json': '{}' };
const configIn = ({ project }) => loadConfig(join(project, 'pawl.yaml'));

test('init adopts a login without copying its secret, proposes commands, and changes nothing when run again', async () => {
  const here = machine();
  here.commit({ ...npmProject, 'Cargo.lock': '' });
  here.install('codex');
  here.install('claude', 'exit 1');
  here.write(join(here.home, '.codex/auth.json'), '{"OPENAI_API_KEY":"hunter2"}');
  here.write(join(here.home, '.claude/settings.json'), '{}');

  const first = await here.pawl('init');
  const written = readFileSync(join(here.project, 'pawl.yaml'), 'utf8');
  expect(first.code).toBe(0);
  expect(first.stdout).toContain('claude is installed but not logged in');
  expect(written).toContain('home: ~/.codex');
  expect(written + first.stdout + first.stderr).not.toContain('hunter2');
  expect(configIn(here)).toMatchObject({
    repo: here.project,
    agents: [{ kind: 'codex', accounts: [{ id: 'default' }], permissions: ['safe'] }],
    workspace: {
      setup: [
        ['npm', 'ci'],
        ['cargo', 'fetch', '--locked'],
      ],
    },
    checks: [
      ['npm', 'test'],
      ['cargo', 'test', '--locked'],
    ],
    repairs: 2,
    trust: { 'release-production': 1 },
  });
  expect(configIn(here).listen.port).toBeGreaterThan(1024);

  const second = await here.pawl('init', '--auto-release', '--json');
  expect(second.json()).toMatchObject({ created: false });
  expect(readFileSync(join(here.project, 'pawl.yaml'), 'utf8')).toBe(written);
});

test("init takes the origin and its branch, without the URL's token, and a login kept in a keychain", async () => {
  const here = machine();
  here.commit({ 'package.json': '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1"}}' });
  here.git('remote', 'add', 'origin', 'https://me:hunter2@git.test/acme/shop.git');
  here.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/trunk');
  here.install('claude', '[ "$*" = "auth status" ]');
  const login = join(here.home, 'work: claude');
  here.write(join(login, 'settings.json'));

  const { stdout } = await here.start([bin, 'init', '--auto-release'], { env: { CLAUDE_CONFIG_DIR: login } }).done;
  expect(stdout).toContain('is the account "default"');
  expect(configIn(here)).toMatchObject({
    repo: 'https://git.test/acme/shop.git',
    branch: 'trunk',
    agents: [{ kind: 'claude', accounts: [{ home: login }] }],
    checks: [],
    trust: { 'release-production': 3 },
  });
});

const codex = spawnSync('sh', ['-c', 'command -v codex'], { encoding: 'utf8' }).stdout.trim();

test.runIf(codex || process.env.CI)(
  "init lists the real Codex's models, the owner's own first (needs codex)",
  async () => {
    const here = machine();
    here.commit(npmProject);
    here.install('codex', `PATH='${process.env.PATH}' exec '${codex}' "$@"`);
    here.write(join(here.home, '.codex/config.toml'), 'model = "house-model"\n');
    expect((await here.pawl('init')).stdout).toContain('codex is installed but not logged in');
    const { agents, roles } = configIn(here);
    expect(roles.builder).toMatchObject({ model: 'house-model', effort: null });
    expect(agents[0].models[1].efforts).toContain('medium');
  },
);

test('outside a checkout init needs --repo', async () => {
  const here = machine();
  expect(await here.pawl('init')).toMatchObject({ code: 2, stderr: expect.stringContaining('--repo') });
  expect(existsSync(join(here.project, 'pawl.yaml'))).toBe(false);
  const { stdout } = await here.pawl('init', '--repo', 'git@git.test:acme/shop.git');
  expect(stdout).toContain('No agent was found');
  expect(configIn(here).agents).toMatchObject([{ kind: 'command' }]);
});

test.runIf(process.platform === 'linux')('on a terminal init asks whether approval releases', async () => {
  const here = machine();
  here.commit(npmProject);
  const run = here.start(['script', '-qec', `'${bin}' init`, '/dev/null'], { input: null });
  await expect.poll(() => run.stdout).toContain('[y/N]');
  run.child.stdin.write('y\n');
  expect((await run.done).code).toBe(0);
  expect(configIn(here).trust['release-production']).toBe(3);
});

const hasSystemd = spawnSync('systemd-analyze', ['--version']).status === 0;

test.runIf(hasSystemd || process.env.CI)('init writes a user unit that systemd accepts (needs systemd)', async () => {
  const here = machine();
  here.commit(npmProject);
  const config = join(here.project, '100% $odd', 'pawl.yaml');
  const { unit } = (await here.pawl('--config', config, 'init', '--unit', '--json')).json();
  expect(unit.file).toBe(join(here.home, '.config/systemd/user', unit.name));
  expect(readFileSync(unit.file, 'utf8')).toContain(`"serve" "--config" "${here.project}/100%% $$odd/pawl.yaml"`);
  const verified = spawnSync('systemd-analyze', ['verify', unit.file], { encoding: 'utf8' });
  expect(verified.status).toBe(0);
  expect(verified.stderr).not.toContain(unit.name);
  expect((await here.pawl('init', '--unit', '--json', '--config', config)).json().unit.written).toBe(false);
});

test('init --kanboard makes Kanboard the store, and says where its token goes', async () => {
  const here = machine();
  here.commit(npmProject);
  const { stdout } = await here.pawl('init', '--kanboard', 'https://board.example.com/jsonrpc.php');
  expect(stdout).toContain('kanboard.token');
  expect(configIn(here)).toMatchObject({
    store: 'kanboard',
    kanboard: { url: 'https://board.example.com/jsonrpc.php', tokenFile: join(here.project, 'kanboard.token') },
  });
});
