import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandboxProblem } from '../../../adapters/sandbox/index.ts';
import { bin, machine } from '../testing/pawl.ts';

const byName = ({ checks }) => Object.fromEntries(checks.map((finding) => [finding.name, finding]));
const failedWith = (detail, mend = '') => ({
  status: 'failed',
  detail: expect.stringContaining(detail),
  mend: expect.stringContaining(mend),
});
const hasSandbox = (await sandboxProblem()) === null;

test.runIf(hasSandbox || process.env.CI)(
  'a sound project passes, with no agent or deploy run (needs a sandbox)',
  async () => {
    const here = machine();
    const tip = here.commit({
      'test.sh': '#!/bin/sh\n[ -f made-by-setup ] && [ -f .env ] && ! cat "$HOME/.codex/auth.json"\n',
    });
    const ran = join(here.root, 'ran');
    here.install('codex', `echo codex >> ${ran}`);
    here.write('deploy.sh', `#!/bin/sh\necho deploy >> ${ran}\n`);
    here.write('.env', 'A=1');
    here.write(join(here.home, '.codex/auth.json'), '{}');
    here.write(
      'pawl.yaml',
      `repo: .
home: ../state
launcher: process
agents: { codex: { kind: codex, accounts: { work: { home: ~/.codex } } } }
workspace: { setup: [[sh, -c, ': > made-by-setup']], copy: [.env] }
checks: [[sh, test.sh]]
deploy: { argv: [./deploy.sh], revision: [git, rev-parse, HEAD], health: [sh, -c, ':'] }`,
    );

    const { code, json, stderr } = await here.pawl('doctor', '--json');
    expect(json().checks.filter(({ status }) => status !== 'ok')).toMatchObject([
      { name: 'collector', status: 'warning' },
    ]);
    expect(byName(json()).revision.detail).toContain(tip);
    expect(stderr).toMatch(/ok +setup and checks/);
    expect(code).toBe(0);
    expect(existsSync(ran)).toBe(false);
    expect(readdirSync(join(here.root, 'state/workspaces'))).toEqual([]);
    expect(existsSync(join(here.project, 'made-by-setup'))).toBe(false);
  },
);

test('a Git LFS file that the deploy would lack is named', async () => {
  const here = machine();
  here.commit({ '.gitattributes': '*.png filter=lfs', 'logo.png': 'version https://git-lfs.github.com/spec/v1\n' });
  expect((await here.pawl('init')).stdout).toMatch(/Git LFS .*logo\.png.*without: \[lfs\]/);
  const deploy = { argv: ['git'], revision: ['git', 'rev-parse', 'HEAD'] };
  const agents = { script: { kind: 'command', argv: ['git'] } };
  here.write('pawl.yaml', JSON.stringify({ repo: '.', launcher: 'process', sandbox: false, agents, deploy }));
  const { code, json } = await here.pawl('doctor', '--json');
  expect([code, byName(json()).export.detail]).toEqual([1, expect.stringMatching(/Git LFS .*logo\.png/)]);
});

test.runIf(process.platform === 'linux')('each broken edge is named, with how to mend it', async () => {
  const here = machine();
  here.commit({ README: '' });
  here.uninstall('bwrap');
  here.write('agent.sh', 'not executable');
  here.write(join(here.home, '.codex/config.toml'));
  here.write(
    'pawl.yaml',
    `repo: .
branch: trunk
launcher: systemd
agents:
  codex: { kind: codex, accounts: { work: { home: ~/.codex }, gone: { home: ~/gone } } }
  claude: { kind: claude, accounts: { work: { home: ~/.claude } } }
  script: { kind: command, argv: [./agent.sh] }
briefs: { builder: house-rules.md }
checks: [[sh, -c, ':']]
deploy: { argv: [sh], envFile: deploy.env, revision: [sh, -c, 'exit 3'] }
notify: { urlFile: agent.sh }
harnesses: { laptop: { home: ~/other } }`,
  );

  const { code, json } = await here.pawl('doctor', '--json');
  expect(code).toBe(1);
  expect(byName(json())).toMatchObject({
    repository: failedWith('no branch "trunk"', '`branch`'),
    push: { status: 'skipped' },
    'agent codex': failedWith('not on PATH', 'npm install'),
    'account codex/work': failedWith('holds no login', 'codex login'),
    'account codex/gone': failedWith('is not a folder'),
    'safe mode claude': failedWith('bwrap', 'socat'),
    'agent script': failedWith('agent.sh', 'chmod +x'),
    'brief builder': failedWith('house-rules.md'),
    launcher: failedWith('systemd', 'launcher: process'),
    sandbox: failedWith('sandbox: false'),
    deploy: failedWith('deploy.env'),
    notify: failedWith('one http or https URL', 'notify.urlFile'),
    'harness laptop': failedWith('control-api.port'),
    'setup and checks': { status: 'skipped' },
  });
});

const unconfined = (checks) => `repo: .
home: ../state
launcher: process
sandbox: false
agents: { script: { kind: command, argv: [sh] } }
workspace: { envFile: keys.env }
checks: [[sh, -c, '${checks}']]`;

test('a check that fails on the base is shown, without secrets or terminal escapes', async () => {
  const here = machine();
  here.commit({ README: '' });
  here.write('keys.env', 'KEY=hunter2-hunter2');
  here.write('pawl.yaml', unconfined(String.raw`printf "\033[2Jwrong total %s" "$KEY"; exit 1`));
  const { code, stdout } = await here.pawl('doctor');
  expect(code).toBe(1);
  expect(stdout).toMatch(/failed +setup and checks: .* exited with 1\.\n +wrong total/);
  expect(stdout).not.toContain('hunter2');
  expect(stdout).not.toContain('\x1b');
});

test('Ctrl-C ends the running check and removes its workspace', async () => {
  const here = machine();
  here.commit({ README: '' });
  here.write('keys.env');
  const pidFile = join(here.root, 'pid');
  here.write('pawl.yaml', unconfined(`echo $$ > ${pidFile}; exec sleep 600`));
  const run = here.start([bin, 'doctor']);
  await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8')).toMatch(/^\d+\n/);
  run.child.kill('SIGINT');
  expect(await run.done).toMatchObject({ code: 1, stderr: expect.stringContaining('Stopped by SIGINT') });
  expect(() => process.kill(Number(readFileSync(pidFile, 'utf8')), 0)).toThrow('ESRCH');
  expect(readdirSync(join(here.root, 'state/workspaces'))).toEqual([]);
});
