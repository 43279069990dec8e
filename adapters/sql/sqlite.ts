import type Database from 'better-sqlite3';
import { type Pending, StoreError } from '../../core/engine/store.ts';
import { Outage } from './batcher.ts';
import { sqlite } from './sqlite-dialect.ts';
import { connect, damaged } from './sqlite-file.ts';
import type { Statement } from './statement.ts';
import { type Driver, type SqlStore, sqlStore } from './store.ts';
import { batchWriter } from './sqlite-writes.ts';
import type { Outcome } from './writes.ts';

/**
 * Opens the store in a file, which it creates if there is none, or in `:memory:`.
 * Any number of processes on one machine may share the file.
 */
export async function openSqliteStore(path: string): Promise<SqlStore> {
  return sqlStore(naming(path, () => driver(connect(path))));
}

function driver(connection: Database.Database): Driver {
  const statements = new Map<string, Database.Statement>();
  const prepared = (sql: string): Database.Statement =>
    statements.get(sql) ?? statements.set(sql, connection.prepare(sql)).get(sql)!;

  // Immediate, so that it waits for the write lock at the start and cannot lose it half-way.
  const transaction = connection.transaction(batchWriter(prepared));

  function unsynced(acknowledged: readonly Pending[]): Outcome[] {
    connection.pragma('synchronous = normal');
    try {
      return transaction.immediate([], acknowledged);
    } finally {
      connection.pragma('synchronous = full');
    }
  }

  return {
    dialect: sqlite,
    read: async <Input, Row>({ sql, bind }: Statement<Input, Row>, input: Input) =>
      naming(connection.name, () => prepared(sql).all(bind(input)) as Row[]),
    write: async (commits, acknowledged) =>
      naming(connection.name, () =>
        commits.length > 0 ? transaction.immediate(commits, acknowledged) : unsynced(acknowledged),
      ),
    freeze: async () => void connection.exec('begin'),
    close: async () => void connection.close(),
  };
}

/** Turns whatever goes wrong into a `StoreError`. */
function naming<Result>(path: string, run: () => Result): Result {
  try {
    return run();
  } catch (cause) {
    if (cause instanceof StoreError) throw cause;
    const { code = '', message } = cause as NodeJS.ErrnoException;
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) throw damaged(path, message, cause);
    const why = `The store ${path} could not be used: ${message}.`;
    if (code.startsWith('SQLITE_BUSY')) throw new Outage('store-in-use', why, { cause });
    throw new StoreError('store-unavailable', why, { cause });
  }
}
