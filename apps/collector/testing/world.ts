// A whole installation for end-to-end tests: a real remote, scripted agents, a deploy, and a collector on top.
//
// An item's description scripts its agents. A line such as `reviewer: reject "Too short"` is run by `sh` in that role's
// workspace; `reviewer#1:` is for that role's first attempt on the item only. `agent.sh` has the verbs and the defaults.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { layoutOf } from '../../../adapters/config/home.ts';
import { project, write } from '../../../adapters/git/testing/project.ts';
import { endRunners } from '../attempts/testing/runners.ts';
import { startCollector } from '../index.ts';

const built = resolve(import.meta.dirname, '../../../dist/bin');
export const bin = join(built, 'pawl.js');

/**
 * `settings` replace keys of the config; undefined removes one. Options: `files` for the repository, `beside` for files
 * next to the config, `spawned` to run `pawl serve` as a process that can be killed, `start: false`, `runner`, and `atEnd`
 * (give it a function that keeps its argument for `afterAll` to share one world among tests).
 */
export async function world(settings = {}, options = {}) {
  const { files, beside = {}, spawned = false, env: ownEnv = {}, atEnd = onTestFinished } = options;
  let removeProject;
  const repo = project(files, { atEnd: (remove) => (removeProject = remove) });
  const { root } = repo;
  const [home, configFile, marks] = ['home', 'pawl.yaml', 'marks'].map((name) => join(root, name));
  const env = { MARKS: marks };
  const failures = [];
  let stop = null;

  mkdirSync(marks);
  for (const script of ['agent.sh', 'deploy.sh']) copyFileSync(join(import.meta.dirname, script), join(root, script));
  write(root, beside, 0o755);

  const config = {
    repo: repo.origin,
    home,
    launcher: 'process',
    sandbox: false,
    agents: { script: { kind: 'command', argv: ['./agent.sh'], env } },
    deploy: {
      argv: ['./deploy.sh', 'ship'],
      revision: ['./deploy.sh', 'revision'],
      health: ['./deploy.sh', 'health'],
      settle: '300ms',
      env,
    },
    trust: { 'release-production': 3 },
  };

  function configure(changes) {
    write(root, { 'pawl.new': JSON.stringify(Object.assign(config, changes)) });
    renameSync(join(root, 'pawl.new'), configFile);
  }

  const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8').trim() : '');
  const lines = (name) => read(join(marks, name)).split('\n').filter(Boolean);

  async function startHere() {
    const report = (error, doing) => failures.push(`${doing}: ${error.message}`);
    const collector = await startCollector(configFile, { runner: options.runner ?? join(built, 'runner.js'), report });
    stop = () => collector.close();
    Object.assign(self, { url: collector.url, token: collector.token, hub: collector.hub });
  }

  async function startProcess() {
    const { port, token } = layoutOf(home);
    const earlier = read(token);
    const child = spawn(process.execPath, [bin, 'serve', '--config', configFile], {
      stdio: ['ignore', 'ignore', 'pipe'],
      env: { ...process.env, ...ownEnv },
    });
    child.stderr.setEncoding('utf8').on('data', (text) => failures.push(text));
    const ended = once(child, 'close');
    stop = (signal) => (child.kill(signal), ended);
    await expect.poll(() => child.exitCode !== null || (read(token) !== earlier && read(port) !== '')).toBe(true);
    if (child.exitCode !== null) throw new Error(`pawl serve ended: ${failures.join('')}`);
    Object.assign(self, { url: `http://127.0.0.1:${read(port)}`, token: read(token), pid: child.pid });
  }

  /** Gives `{status, headers, body}`, the body parsed if it is JSON. `token: null` sends no credential. */
  async function request(method, path, body, { token = self.token, headers } = {}) {
    const response = await fetch(self.url + path, {
      method,
      // A connection that was kept alive across a restart on the same port would be dead.
      headers: {
        connection: 'close',
        ...(token && { authorization: `Bearer ${token}` }),
        'content-type': 'application/json',
        ...headers,
      },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const isJson = /json/.test(response.headers.get('content-type'));
    return { status: response.status, headers: response.headers, body: await response[isJson ? 'json' : 'text']() };
  }

  async function succeed(...call) {
    const { status, body } = await request(...call);
    if (status >= 300) throw new Error(`${call[0]} ${call[1]} answered ${status}: ${body.code}: ${body.detail}`);
    return body;
  }

  const get = (path) => succeed('GET', path);
  const post = (path, body) => succeed('POST', path, body);
  const item = (id) => get(`/items/${id}`);

  /** Waits for a state, a reason or a predicate. It fails at once if the item stops anywhere else. */
  async function until(id, wanted) {
    const reached = typeof wanted === 'function' ? wanted : ({ state, reason }) => [state, reason].includes(wanted);
    const stuck = ({ display, children }) =>
      typeof wanted === 'string' && (display.waitingOn === null || (display.attention && children.length === 0));
    let now;
    const settled = async () => reached((now = await item(id))) || stuck(now);
    await vi.waitUntil(settled, { timeout: 90_000, interval: 100 }).catch(() => {});
    if (now && reached(now)) return now;
    const where = `${now?.state} (${now?.reason}): ${now?.display.explanation}`;
    throw new Error([`${id} should reach ${String(wanted)}, but is ${where}`, ...failures].join('\n'));
  }

  const self = {
    repo,
    root,
    home,
    configFile,
    /** What the collector reported in the background. */
    failures,
    configure,
    endRunners: () => endRunners(home),
    start: spawned ? startProcess : startHere,
    /** With `spawned`, give it 'SIGKILL' for a crash. */
    async stop(signal) {
      await stop?.(signal);
      stop = null;
    },
    async restart(signal) {
      await self.stop(signal);
      await self.start();
    },
    request,
    get,
    post,
    item,
    until,
    /** Files an incident whose description is the script, and gives its id. */
    async file(script = '', fields = {}) {
      const body = { requestId: randomUUID(), title: 'Mend it', description: script, type: 'bug', ...fields };
      return (await post('/incidents', body)).incident.id;
    },
    /** Takes an action, which must be on offer. */
    async act(id, name, input = {}) {
      expect((await item(id)).actions.map((action) => action.name)).toContain(name);
      return post(`/items/${id}/actions/${name}`, input);
    },
    /** Sets a mark, which scripts can wait for or test; `deploy.sh` lists those that it obeys. */
    mark: (name) => write(marks, { [name]: '' }),
    unmark: (name) => rmSync(join(marks, name), { force: true }),
    marked: (name) => existsSync(join(marks, name)),
    /** The role of each agent that was started, for one item or for all. */
    launches: (id) =>
      lines('launches').flatMap((line) => (!id || line.startsWith(`${id} `) ? [line.split(' ')[1]] : [])),
    approvals: () => lines('approvals'),
    deploys: () => lines('deploys'),
    live: () => read(join(marks, 'live')) || null,
  };

  atEnd(async () => {
    await self.stop();
    await endRunners(home);
    removeProject();
  });

  configure(settings);
  if (options.start !== false) await self.start();
  return self;
}
