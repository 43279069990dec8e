// A real Kanboard for tests, on SQLite or on a PostgreSQL server of its own. `.ci/install-kanboard` installs both.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { noPostgres as noServer, startPostgres } from '../../sql/testing/postgres.ts';
import type { Comment, Task } from '../api.ts';

const app = process.env.KANBOARD_DIR ?? '/opt/kanboard';

/** Away from CI, the tests of a service that is missing are skipped. */
export const noKanboard = !process.env.CI && !fs.existsSync(join(app, 'jsonrpc.php'));
export const noPostgres = noKanboard || noServer;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

async function end(child: ChildProcess, signal: NodeJS.Signals) {
  if (child.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, 'exit');
}

export async function startKanboard(database = 'sqlite') {
  const data = fs.mkdtempSync(join(tmpdir(), 'pawl-kanboard-'));
  const postgres = database === 'postgres' ? await startPostgres({ user: 'kanboard' }) : undefined;
  const databaseEnv = postgres && {
    DB_DRIVER: 'postgres',
    DB_HOSTNAME: postgres.folder,
    DB_NAME: 'postgres',
    DB_USERNAME: 'kanboard',
  };
  const address = `127.0.0.1:${await freePort()}`;
  const url = `http://${address}/jsonrpc.php`;
  const token = 'token-for-tests';
  const env = { PATH: process.env.PATH, DATA_DIR: data, PLUGINS_DIR: data, API_AUTHENTICATION_TOKEN: token };
  let php: ChildProcess;
  let projects = 0;

  /** What a person does in Kanboard, and what a test sees there, without the client under test. */
  async function call(method: string, params = {}) {
    const response = await fetch(url, {
      method: 'POST',
      headers: { authorization: `Basic ${btoa(`jsonrpc:${token}`)}` },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
    });
    const { result, error } = await response.json();
    if (error) throw new Error(error.message);
    return result;
  }

  async function start() {
    const flags = ['-d', 'opcache.enable_cli=1', '-d', 'display_errors=0', '-S', address, '-t', app];
    php = spawn('php', flags, { env: { ...env, ...databaseEnv }, stdio: 'ignore' });
    for (let tries = 1200; !(await call('getVersion').catch(() => false)); await sleep(50)) {
      if (php.exitCode !== null || --tries === 0) throw new Error(`Kanboard did not start from ${app}.`);
    }
  }

  await start();
  return {
    url,
    token,
    call,
    start,
    kill: () => end(php, 'SIGKILL'),
    /** The options for a project that does not exist yet. */
    newProject: () => ({ url, token, project: `P${++projects}` }),
    /** Every task of a project, oldest first, with its column's title, its metadata and its comments. */
    async tasks(identifier: string) {
      const project = await call('getProjectByIdentifier', { identifier });
      const tasks = project ? await call('searchTasks', { project_id: project.id, query: '' }) : [];
      for (const task of tasks) {
        task.metadata = await call('getTaskMetadata', { task_id: task.id });
        task.comments = (await call('getAllComments', { task_id: task.id })).map(({ comment }: Comment) => comment);
        task.closed = !task.is_active;
      }
      return tasks.sort((a: Task, b: Task) => a.id - b.id);
    },
    async drag({ id, project_id }: Task, title: string) {
      const column = (await call('getColumns', { project_id })).find(
        (column: { title: string }) => column.title === title,
      );
      await call('moveTaskPosition', { project_id, task_id: id, column_id: column.id, position: 1, swimlane_id: 0 });
    },
    async stop() {
      await end(php, 'SIGKILL');
      await postgres?.stop();
      fs.rmSync(data, { recursive: true });
    },
  };
}
