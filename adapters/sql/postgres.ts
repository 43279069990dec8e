import type pg from 'pg';
import { type Commit, type Pending, StoreError } from '../../core/engine/store.ts';
import { Outage } from './batcher.ts';
import { postgres, WRITE_LOCK } from './postgres-dialect.ts';
import { Server, wasRefused } from './postgres-server.ts';
import { batchValues, callBatch, defineBatch } from './postgres-writes.ts';
import { migrations, tooNew } from './schema.ts';
import type { Statement } from './statement.ts';
import { type Driver, type SqlStore, sqlStore } from './store.ts';
import type { Outcome } from './writes.ts';

const READERS = 4;

/**
 * Opens the store in the schema `pawl` of a database, and creates that schema if there is none.
 * Any number of processes, on any machines, may share it.
 */
export async function openPostgresStore(url: string): Promise<SqlStore> {
  const server = new Server(url);
  const readers = server.pool(READERS);
  try {
    await migrate(server, await readers.connect());
  } catch (cause) {
    await readers.end();
    throw server.failure(cause);
  }
  return sqlStore(driver(server, readers, server.pool(1, defineBatch)));
}

function driver(server: Server, readers: pg.Pool, writer: pg.Pool): Driver {
  let frozen: pg.PoolClient | undefined;
  const names = new Map<string, string>();
  const nameOf = (sql: string): string => names.get(sql) ?? names.set(sql, `read${names.size}`).get(sql)!;

  async function write(commits: readonly Commit[], acknowledged: readonly Pending[]): Promise<Outcome[]> {
    const values = batchValues(commits, acknowledged);
    const client = await writer.connect();
    try {
      const { rows } = await client.query<{ outcomes: Outcome[] }>({ name: 'write', text: callBatch, values });
      client.release();
      return rows[0]!.outcomes;
    } catch (cause) {
      client.release(true);
      if (wasRefused(cause)) throw cause;
      const why = `The connection to ${server.name} broke during a write, which may or may not have been stored.`;
      throw new Outage('store-outcome-unknown', why, { cause });
    }
  }

  return {
    dialect: postgres,
    async read<Input, Row>({ sql, bind }: Statement<Input, Row>, input: Input) {
      const values = bind(input);
      // PostgreSQL's text cannot hold this character, so nothing stored matches it.
      if (values.some((value) => typeof value === 'string' && value.includes('\0'))) return [];
      return server.query<Row>(frozen ?? readers, { name: nameOf(sql), text: sql, values });
    },
    write: (commits, acknowledged) =>
      write(commits, acknowledged).catch((cause) => Promise.reject(server.failure(cause))),
    async freeze() {
      frozen = await readers.connect();
      await server.query(frozen, { text: 'begin isolation level repeatable read read only' });
    },
    async close() {
      frozen?.release(true);
      frozen = undefined;
      await Promise.all([readers, writer].filter(({ ending }) => !ending).map((pool) => pool.end()));
    },
  };
}

async function migrate(server: Server, client: pg.PoolClient): Promise<void> {
  try {
    // The lock comes before the transaction, which then sees whatever another process has just created.
    await client.query(`select pg_advisory_lock(${WRITE_LOCK})`);
    await client.query('begin');
    const found = await versionOf(server, client);
    if (found > migrations.length) throw tooNew(server.name, found);
    for (const migration of migrations.slice(found)) {
      await client.query([...migration(postgres), 'update version set number = number + 1'].join(';'));
    }
    await client.query('commit');
  } finally {
    client.release(true);
  }
}

async function versionOf(server: Server, client: pg.PoolClient): Promise<number> {
  const { rows } = await client.query<{ encoding: string; tables: number }>(
    `select current_setting('server_encoding') as encoding, count(*) as tables from pg_tables where schemaname = 'pawl'`,
  );
  const { encoding, tables } = rows[0]!;
  if (encoding !== 'UTF8') {
    throw new StoreError('store-unavailable', `The database ${server.name} is in ${encoding}, and Pawl needs UTF8.`);
  }
  if (tables === 0) await client.query('create schema if not exists pawl; create table version as select 0 as number');
  const version = (await client.query<{ number: number }>('select number from version')).rows[0];
  if (!version) throw server.damaged('it has no version');
  return version.number;
}
