// Reaching a PostgreSQL server, and naming what goes wrong there without its password.
import pg from 'pg';
import { StoreError } from '../../core/engine/store.ts';
import { Outage } from './batcher.ts';

const CONNECT_MS = 10_000;
/** A server that has vanished sends no error. This is how long a query waits to find that out. */
const ANSWER_MS = 60_000;

// A commit waits for the disk even on a server that is set not to. A stricter setting is left as it is.
const SESSION = `
  set search_path = pawl;
  set default_transaction_isolation = 'read committed';
  set idle_in_transaction_session_timeout = ${ANSWER_MS};
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`;

export class Server {
  /** The address without its password or options: fit to show. */
  readonly name: string;
  readonly #url: string;

  constructor(url: string) {
    // A bare / ? or # in a password would have its start taken for a port, and shown.
    if (!URL.canParse(url) || /^\w+:\/\/[^@/?#]*:[^@/?#]*[/?#][^=]*@/.test(url)) {
      const why = 'The store is not a URL like postgres://user@host/database. Percent-encode any symbol in a password.';
      throw new StoreError('store-unavailable', why);
    }
    const { protocol, username, host, pathname } = new URL(url);
    this.name = `${protocol}//${username && `${username}@`}${host}${pathname}`;
    this.#url = url;
  }

  /** Connections are made as they are needed, so the pool outlives a restart. `setup` runs first on each. */
  pool(size: number, setup = ''): pg.Pool {
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    const pool = new pg.Pool({
      connectionString: this.#url,
      fallback_application_name: 'pawl',
      types,
      max: size,
      min: 1,
      keepAlive: true,
      connectionTimeoutMillis: CONNECT_MS,
      query_timeout: ANSWER_MS,
      // oxlint-disable-next-line typescript/no-misused-promises -- The pool awaits it.
      onConnect: (client) => client.on('error', ignore).query(`${SESSION}; ${setup}`),
    });
    return pool.on('error', ignore);
  }

  async query<Row>(pool: pg.Pool | pg.PoolClient, query: pg.QueryConfig): Promise<Row[]> {
    try {
      return (await pool.query(query)).rows as Row[];
    } catch (cause) {
      throw this.failure(cause);
    }
  }

  failure(cause: unknown): StoreError {
    if (cause instanceof StoreError) return cause;
    const { code = '', message } = cause as NodeJS.ErrnoException;
    // A table or column that is missing, or corrupt data.
    if (/^(42P01|42703|XX00[12])$/.test(code)) return this.damaged(message);
    // A `TypeError` is a value that has no JSON.
    const Failure = wasRefused(cause) || cause instanceof TypeError ? StoreError : Outage;
    return new Failure('store-unavailable', `The store ${this.name} could not be used: ${message || code}.`, { cause });
  }

  damaged(why: string): StoreError {
    return new StoreError('store-damaged', `The store ${this.name} is damaged: ${why}. Restore a backup.`);
  }
}

/** The server answered that it rolled the statement back: bad data, a constraint, a full disk, a limit and the like. */
export const wasRefused = (error: unknown): boolean =>
  error instanceof pg.DatabaseError && /^(2[235]|4[02]|5[345]|XX00[12])/.test(error.code ?? '');

/** A broken connection is dropped, and whoever next needs one hears why. */
function ignore(): void {}
