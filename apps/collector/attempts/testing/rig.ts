// The built runner on a real repository, with a stand-in for the table that grants each claim once.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { freshConfig } from '../../../../adapters/config/index.ts';
import { git, project, write } from '../../../../adapters/git/testing/project.ts';
import { identify, isAlive, signalGroup } from '../../../../adapters/process/index.ts';
import { isAgent, reports } from '../../../../core/attempt/index.ts';
import { readJson } from '../../../runner/files.ts';
import { folderOf, signedIn } from '../../../runner/folder.ts';
import { createAttempts, reportId } from '../index.ts';
import { hasRunner, signalRunners } from '../look.ts';

export const runner = resolve('dist/bin/runner.js');

export const changed = `echo '{"outcome":"changed","summary":"Done."}'`;

/** Starts a grandchild, says so in `$OUT/pid`, and waits for `$OUT/go`. */
export const linger = `sleep 600 & echo $! > "$OUT/pid.new"; mv "$OUT/pid.new" "$OUT/pid"
until [ -e "$OUT/go" ]; do sleep 0.1; done`;

const task = {
  title: 'Mend the sum',
  description: 'It is off by one.',
  acceptance: [],
  conversation: [],
  summary: null,
  trouble: null,
  untrusted: null,
  plain: false,
};

/** `script` is the body of `./script.sh`, which is the agent unless the settings use it otherwise. */
export async function rig(script, { agent = {}, files = {}, pace = {}, ...settings } = {}) {
  const repo = project();
  const { root } = repo;
  // systemd would expand these, and a shell split them.
  const home = join(root, 'home $5 ${HOME} %h');
  const env = { OUT: root };
  const configure = (changes = {}) =>
    write(root, {
      'pawl.yaml': JSON.stringify({
        repo: repo.origin,
        home,
        launcher: 'process',
        sandbox: false,
        agents: { script: { kind: 'command', argv: ['./script.sh'], env, ...agent } },
        ...settings,
        workspace: { env, ...settings.workspace },
        deploy: { argv: ['./script.sh'], revision: ['true'], env, ...settings.deploy },
        ...changes,
      }),
    });
  configure();
  write(root, { 'script.sh': `#!/bin/sh\n${script}\n`, ...files }, 0o755);
  mkdirSync(home);

  const table = { claims: [], holder: undefined, events: new Map(), errors: [] };
  const accept = (event, id) => {
    table.events.set(id, event.type in reports ? { ...reports[event.type].parse(event), type: event.type } : event);
  };
  let attempts, server;

  async function startCollector() {
    attempts = createAttempts({
      config: freshConfig(join(root, 'pawl.yaml')),
      tell: async (_item, event, id) => accept(event, id),
      onError: (error) => table.errors.push(error),
      runner,
      pace: { lookEveryMs: 50, patience: Infinity, ...pace },
    });
    server = createServer(async (request, response) => {
      const [, , attempt, verb] = request.url.split('/');
      const body = await json(request);
      const answer = (status) => response.writeHead(status, { 'content-type': 'application/json' }).end('{}');
      if (attempts.attemptOf(request.headers.authorization.slice(7))?.attempt !== attempt) return answer(401);
      if (verb === 'report') accept(body, reportId(body));
      else table.claims.push(body);
      answer(verb === 'report' || (table.holder ??= body.runner) === body.runner ? 200 : 409);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    writeFileSync(join(home, 'token'), randomUUID());
    writeFileSync(join(home, 'control-api.port'), String(server.address().port));
  }

  async function stopCollector() {
    server.close();
    server.closeAllConnections();
    await attempts.close();
  }

  const attempt = 'item.1';
  const folder = folderOf(home, attempt);
  const live = (claimed) => ({ item: 'item', attempt, claimed });
  const order = (role = 'builder', rest = {}) => ({
    attempt,
    item: 'item',
    role,
    selection: isAgent(role) ? { cli: 'script', model: null, effort: null, account: null, unsafe: false } : null,
    base: null,
    change: null,
    task,
    ...rest,
  });
  const read = (name) => readFileSync(resolve(root, name), 'utf8').trim();
  const told = () => [...table.events.values()];
  const ended = () => expect.poll(() => hasRunner(folder)).toBe(false);

  async function report() {
    await expect.poll(() => told().some(({ type }) => type in reports)).toBe(true);
    await ended();
    return told().find(({ type }) => type in reports);
  }

  await startCollector();
  onTestFinished(async () => {
    await stopCollector();
    signalRunners(folder, 'SIGKILL');
    await ended();
    const leader = readJson(folder.group);
    if (leader) signalGroup(leader, 'SIGKILL');
    expect(table.errors).toEqual([]);
  });

  return {
    root,
    home,
    repo,
    attempt,
    folder,
    table,
    live,
    order,
    read,
    told,
    ended,
    report,
    configure,
    startCollector,
    stopCollector,
    get attempts() {
      return attempts;
    },
    async run(role, rest) {
      expect(await attempts.launch(order(role, rest))).toBeNull();
      attempts.watch(live(false));
      return report();
    },
    /** Waits for `linger`, and gives a test of whether its grandchild lives. */
    async lingering() {
      await expect.poll(() => existsSync(join(root, 'pid'))).toBe(true);
      const grandchild = identify(Number(read('pid')));
      return () => isAlive(grandchild);
    },
    go: () => write(root, { go: '' }),
    signal: (name) => process.kill(signedIn(folder)[0].pid, name),
    git: (...args) => git(join(home, 'clone'), ...args),
    show: (commit, name) => git(join(home, 'clone'), 'show', `${commit}:${name}`),
  };
}
