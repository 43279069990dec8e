// A real PostgreSQL server for tests, reached through a socket in a folder of its own. `.ci/run` installs it.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';

const root = '/usr/lib/postgresql';

/** Away from CI, the tests of a service that is missing are skipped. */
export const noPostgres = !process.env.CI && !fs.existsSync(root);

/** Runs SQL as a person with `psql` would. */
export async function ask(url: string, sql: string) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

/** Unless it is `durable`, it survives its own crash but not the machine's. */
export async function startPostgres({ user = 'pawl', durable = false } = {}) {
  const bin = join(root, fs.readdirSync(root).at(-1)!, 'bin');
  const folder = fs.mkdtempSync(join(tmpdir(), 'pawl-postgres-'));
  // PostgreSQL refuses to run as root.
  const id = (flag: string) => Number(execFileSync('id', [flag, 'postgres']));
  const owner = process.getuid!() === 0 ? { uid: id('-u'), gid: id('-g') } : {};
  if (owner.uid) fs.chownSync(folder, owner.uid, owner.gid);
  const options = { ...owner, cwd: folder, stdio: 'ignore' } as const;
  execFileSync(join(bin, 'initdb'), ['-D', folder, '-U', user, '-E', 'UTF8', '--no-locale', '--no-sync'], options);

  const urlOf = (database: string) => `postgres://${user}@localhost/${database}?host=${folder}`;
  let server: ChildProcess;
  let databases = 0;

  async function start() {
    server = spawn(join(bin, 'postgres'), ['-D', folder, '-k', folder, '-h', '', ...(durable ? [] : ['-F'])], options);
    while (!(await ask(urlOf('postgres'), 'select').catch(() => false))) {
      if (server.exitCode !== null) throw new Error(`PostgreSQL did not start from ${bin}.`);
      await sleep(50);
    }
  }

  /** An immediate shutdown: the next start is a recovery from the log. */
  async function crash() {
    if (server.exitCode === null && server.kill('SIGQUIT')) await once(server, 'exit');
  }

  await start();
  return {
    folder,
    start,
    crash,
    /** The URL of a new, empty database. */
    async newDatabase() {
      const name = `pawl${++databases}`;
      await ask(urlOf('postgres'), `create database ${name}`);
      return urlOf(name);
    },
    async stop() {
      await crash();
      fs.rmSync(folder, { recursive: true });
    },
  };
}
