import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import Database from 'better-sqlite3';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { openSqliteStore } from '../../adapters/sql/sqlite.ts';
import { commitOf } from './testing/commits.ts';
import { storeSuite } from './testing/suite.ts';

const root = fs.mkdtempSync(join(tmpdir(), 'pawl-sqlite-'));
afterAll(() => fs.rmSync(root, { recursive: true }));
const newPath = () => join(fs.mkdtempSync(join(root, 'case-')), 'home', 'pawl.db');

async function opened(path) {
  const store = await openSqliteStore(path);
  onTestFinished(() => store.close());
  return store;
}

async function filled() {
  const path = newPath();
  const store = await openSqliteStore(path);
  await Promise.all(Array.from({ length: 50 }, (_, n) => store.commit(commitOf(`s${n}`, 1))));
  await store.close();
  return path;
}

describe('the store suite', () =>
  storeSuite(() => {
    const path = newPath();
    return () => openSqliteStore(path);
  }));

test('stores in memory are apart from each other', async () => {
  const [one, other] = [await opened(':memory:'), await opened(':memory:')];
  await one.commit(commitOf('a', 1));
  expect([(await one.load('a')).stream.revision, await other.load('a')]).toEqual([1, undefined]);
});

test('only the owner can read the files', async () => {
  const path = newPath();
  await (await opened(path)).commit(commitOf('a', 1));
  const modes = fs
    .readdirSync(dirname(path))
    .map((name) => [name, fs.statSync(join(dirname(path), name)).mode & 0o777]);
  expect(Object.fromEntries(modes)).toEqual({ 'pawl.db': 0o600, 'pawl.db-shm': 0o600, 'pawl.db-wal': 0o600 });
  expect(fs.statSync(dirname(path)).mode & 0o777).toBe(0o700);
});

test('commits that arrive together share one transaction', async () => {
  const path = newPath();
  const store = await opened(path);
  await Promise.all(Array.from({ length: 64 }, (_, n) => store.commit(commitOf(`s${n}`, 1))));
  // A frame of the log is a 24-byte header and a page. Its second word is set only where a transaction ends.
  const log = fs.readFileSync(`${path}-wal`);
  let transactions = 0;
  for (let at = 32; at < log.length; at += 24 + log.readUInt32BE(8)) if (log.readUInt32BE(at + 4)) transactions++;
  expect(transactions).toBe(1);
});

test('an acknowledgement reaches other processes without a commit to carry it', async () => {
  const path = newPath();
  const [store, other] = [await opened(path), await opened(path)];
  const commit = commitOf('a', 1, { effects: ['x'] });
  await store.commit(commit);
  expect(await other.pending()).toEqual(commit.outbox);
  store.acknowledge(commit.outbox[0]);
  await expect.poll(() => other.pending()).toEqual([]);
});

test.each([
  ['emptied', 'store-damaged', (path) => fs.truncateSync(path, 0)],
  ['cut short', 'store-damaged', (path) => fs.truncateSync(path, 8192)],
  ['overwritten', 'store-damaged', (path) => fs.writeFileSync(path, 'not a database '.repeat(99))],
  ['of another program', 'store-damaged', (path) => new Database(path).exec('pragma application_id = 7').close()],
  ['from a later version', 'store-too-new', (path) => new Database(path).exec('pragma user_version = 999').close()],
])('a file that is %s is refused as %s, and left as it is', async (_, code, spoil) => {
  const path = await filled();
  spoil(path);
  const before = fs.readFileSync(path);
  await expect(openSqliteStore(path)).rejects.toMatchObject({ code, message: expect.stringContaining(path) });
  expect(fs.readFileSync(path).equals(before)).toBe(true);
});

test('a log without its file is not a new store', async () => {
  const path = await filled();
  fs.renameSync(path, `${path}-wal`);
  await expect(openSqliteStore(path)).rejects.toMatchObject({ code: 'store-damaged' });
});

test('damage deep in the file fails the read that meets it', async () => {
  const path = await filled();
  fs.writeFileSync(path, fs.readFileSync(path).fill(0xff, 4096, 8192));
  await expect((await opened(path)).list({ limit: 9 })).rejects.toMatchObject({ code: 'store-damaged' });
});

test('four processes create and write one file, are killed, and lose no acknowledged write', async () => {
  const path = newPath();
  const program = join(import.meta.dirname, 'testing/writer.ts');
  const acknowledged = [];
  // Each is killed as it writes, while those that remain carry on.
  const write = async (name, quota) => {
    const child = spawn(process.execPath, ['--import', 'tsx', program, path, name], { stdio: ['ignore', 'pipe', 2] });
    onTestFinished(() => void child.kill('SIGKILL'));
    const exit = once(child, 'exit');
    for await (const line of createInterface(child.stdout)) {
      acknowledged.push({ name, revision: Number(line) });
      const everyoneWrites = new Set(acknowledged.map((write) => write.name)).size === 4;
      if (everyoneWrites && --quota === 0) child.kill('SIGKILL');
    }
    expect(await exit).toEqual([null, 'SIGKILL']);
  };
  await Promise.all(['a', 'b', 'c', 'd'].map((name, n) => write(name, 25 * (n + 1))));

  const store = await opened(path);
  const { stream, outbox } = await store.load('shared');
  const history = await store.history('shared', { after: 0, limit: stream.revision + 1 });
  expect(history).toHaveLength(stream.revision);
  expect(outbox.map(({ effect }) => effect.data)).toEqual(history.map(({ to }) => to));
  expect(acknowledged.filter(({ name, revision }) => history[revision - 1]?.to !== name)).toEqual([]);
  expect(await store.counts()).toEqual([{ kind: 'incident', state: stream.snapshot.state, count: 1 }]);
});
