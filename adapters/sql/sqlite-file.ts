// Creating, recognising and upgrading a store's file, while other processes may be doing the same.
import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, linkSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { StoreError } from '../../core/engine/store.ts';
import { migrations, tooNew } from './schema.ts';
import { sqlite } from './sqlite-dialect.ts';

/** "Pawl" in ASCII. */
const APPLICATION_ID = 0x5061776c;
const LOCK_WAIT_MS = 30_000;

export function connect(path: string): Database.Database {
  if (path === ':memory:') return initialise(new Database(path));
  // In this order, since another process creates the file before its log.
  const logged = existsSync(`${path}-wal`);
  if (!existsSync(path)) {
    if (logged) throw damaged(path, 'the file is gone, but its write-ahead log is still there');
    create(path);
  }
  const connection = new Database(path, { fileMustExist: true, timeout: LOCK_WAIT_MS });
  try {
    if (connection.pragma('application_id', { simple: true }) !== APPLICATION_ID) {
      throw damaged(path, 'the file is empty, or belongs to another program');
    }
    // On macOS only `fullfsync` reaches the disk. The cache is 4 MB: the system's own holds the rest.
    connection.exec('pragma synchronous = full; pragma fullfsync = on; pragma cache_size = -4000');
    if (version(connection) < migrations.length) migrate(connection);
    connection.pragma('journal_mode = wal');
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

export function damaged(path: string, why: string, cause?: unknown): StoreError {
  return new StoreError('store-damaged', `The store ${path} is damaged: ${why}. Restore a backup.`, { cause });
}

/** The file appears whole or not at all. So an empty one is always damage, and is never taken for a new store. */
function create(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}`;
  try {
    // SQLite gives the log and the shared memory the mode of this file.
    writeFileSync(draft, '', { mode: 0o600 });
    initialise(new Database(draft)).exec('pragma journal_mode = wal').close();
    linkSync(draft, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  const folder = openSync(dirname(path), 'r');
  fsyncSync(folder);
  closeSync(folder);
}

function initialise(connection: Database.Database): Database.Database {
  connection.pragma(`application_id = ${APPLICATION_ID}`);
  migrate(connection);
  return connection;
}

function migrate(connection: Database.Database): void {
  const upgrade = connection.transaction(() => {
    // The version is read again under the lock: another process may have got here first.
    for (const migration of migrations.slice(version(connection))) connection.exec(migration(sqlite).join(';'));
    connection.pragma(`user_version = ${migrations.length}`);
  });
  upgrade.immediate();
}

function version(connection: Database.Database): number {
  const found = connection.pragma('user_version', { simple: true }) as number;
  if (found <= migrations.length) return found;
  throw tooNew(connection.name, found);
}
