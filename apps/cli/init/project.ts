// What a project's own files say about where it lives and how it is tested.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { readText } from '../../../adapters/config/locate.ts';

export interface Repository {
  readonly repo: string | undefined;
  readonly branch: string;
  /** The top of the checkout, where lock files are looked for. */
  readonly root: string;
}

export function repositoryAt(folder: string): Repository {
  const git = (...words: string[]): string | undefined =>
    spawnSync('git', words, { cwd: folder, encoding: 'utf8' }).stdout?.trim() || undefined;
  const root = git('rev-parse', '--show-toplevel');
  if (root === undefined) return { repo: undefined, branch: 'main', root: folder };
  const origin = git('config', 'remote.origin.url');
  const trunk = git('symbolic-ref', '--short', 'refs/remotes/origin/HEAD')?.replace(/^origin\//, '');
  return {
    repo: origin === undefined ? relative(folder, root) || '.' : locate(origin, root),
    branch: trunk ?? git('branch', '--show-current') ?? 'main',
    root,
  };
}

/** A config may be committed, so a token in the remote's URL stays out of it. */
export const locate = (remote: string, from: string): string =>
  /^[^/]+:/.test(remote) ? remote.replace(/^(https?:\/\/)[^/]*@/, '$1') : resolve(from, remote);

interface Toolchain {
  readonly lock: string;
  readonly setup: string;
  readonly check: string;
}

/** Of each family, the first whose lock file exists is used. */
const families: Record<string, readonly Toolchain[]> = {
  node: [
    { lock: 'pnpm-lock.yaml', setup: 'pnpm install --frozen-lockfile', check: 'pnpm test' },
    { lock: 'yarn.lock', setup: 'yarn install --frozen-lockfile', check: 'yarn test' },
    { lock: 'bun.lock', setup: 'bun install --frozen-lockfile', check: 'bun run test' },
    { lock: 'bun.lockb', setup: 'bun install --frozen-lockfile', check: 'bun run test' },
    { lock: 'package-lock.json', setup: 'npm ci', check: 'npm test' },
    { lock: 'npm-shrinkwrap.json', setup: 'npm ci', check: 'npm test' },
    { lock: 'package.json', setup: 'npm install --no-package-lock', check: 'npm test' },
  ],
  python: [
    { lock: 'uv.lock', setup: 'uv sync --locked', check: 'uv run pytest' },
    { lock: 'poetry.lock', setup: 'poetry install', check: 'poetry run pytest' },
    { lock: 'Pipfile.lock', setup: 'pipenv sync --dev', check: 'pipenv run pytest' },
  ],
  rust: [{ lock: 'Cargo.lock', setup: 'cargo fetch --locked', check: 'cargo test --locked' }],
  go: [{ lock: 'go.mod', setup: 'go mod download', check: 'go test ./...' }],
  ruby: [{ lock: 'Gemfile.lock', setup: 'bundle install', check: 'bundle exec rake test' }],
  php: [{ lock: 'composer.lock', setup: 'composer install', check: 'vendor/bin/phpunit' }],
  elixir: [{ lock: 'mix.lock', setup: 'mix deps.get', check: 'mix test' }],
};

/** `npm init` writes a test script that always fails, which would turn every change away. */
function hasTestScript(root: string): boolean {
  try {
    const { scripts } = JSON.parse(readText(join(root, 'package.json'))) as { scripts?: { test?: string } };
    return scripts?.test !== undefined && !scripts.test.includes('no test specified');
  } catch {
    return false;
  }
}

export function commandsFor(root: string): { setup: string[][]; checks: string[][] } {
  const found = Object.entries(families).flatMap(([family, toolchains]) => {
    const toolchain = toolchains.find(({ lock }) => existsSync(join(root, lock)));
    return toolchain ? [{ ...toolchain, tested: family !== 'node' || hasTestScript(root) }] : [];
  });
  return {
    setup: found.map(({ setup }) => setup.split(' ')),
    checks: found.filter(({ tested }) => tested).map(({ check }) => check.split(' ')),
  };
}
