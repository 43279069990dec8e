// Sets the scene in an empty folder: a repository, its service running with the bug, and a config for Pawl.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { programs, shop } from './scripts.ts';

export interface Sample {
  readonly configFile: string;
  /** Asks the running service. */
  ask(path: string): Promise<string>;
  close(): void;
}

const node = process.execPath;

function write(folder: string, files: Readonly<Record<string, string>>): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}

/** Gives the first commit. The user's own git settings, such as signing and hooks, are left out. */
function createRepository(folder: string): string {
  const env = { PATH: process.env['PATH'], GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'user.name=Pawl demo', '-c', 'user.email=demo@localhost'];
  const git = (...words: string[]): string =>
    execFileSync('git', [...identity, ...words], { cwd: folder, env, encoding: 'utf8' }).trim();
  write(folder, shop);
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('commit', '--quiet', '--message=Open the shop');
  return git('rev-parse', 'HEAD');
}

export async function createSample(root: string): Promise<Sample> {
  const repo = join(root, 'shop');
  const deploy = [node, join(root, 'deploy.mjs')];
  write(root, programs);
  execFileSync(node, deploy.slice(1), { cwd: repo, env: { PAWL_COMMIT: createRepository(repo) } });

  // It ends with its standard input, and so with this process.
  const service = spawn(node, [join(root, 'service.mjs')], { stdio: ['pipe', 'pipe', 'inherit'] });
  const [port] = (await once(service.stdout, 'data')) as [Buffer];
  const url = `http://127.0.0.1:${Number(port.toString())}`;

  const config = {
    repo,
    home: './state',
    launcher: 'process',
    sandbox: false,
    agents: { scripted: { kind: 'command', argv: [node, join(root, 'agent.mjs')] } },
    checks: [[node, 'total.test.mjs']],
    repairs: 1,
    deploy: { argv: deploy, revision: `${url}/revision`, health: `${url}/total?cents=1&quantity=1` },
  };
  write(root, { 'pawl.yaml': stringify(config, { aliasDuplicateObjects: false }) });
  return {
    configFile: join(root, 'pawl.yaml'),
    ask: async (path) => (await fetch(url + path)).text(),
    close: () => void service.kill(),
  };
}
