// The store over any SQL database. A driver brings the connection and its dialect.
import { type Entry, type Pending, type Store, StoreError, type Stream, type Whole } from '../../core/engine/store.ts';
import { Batcher, type Transactor } from './batcher.ts';
import { dump } from './dump.ts';
import { reads, type StreamRow } from './reads.ts';
import type { Dialect, Tables } from './schema.ts';
import type { Statement } from './statement.ts';

/** Its methods fail with a `StoreError`. */
export interface Driver extends Transactor {
  readonly dialect: Dialect;
  read<Input, Row>(statement: Statement<Input, Row>, input: Input): Promise<Row[]>;
  /** From now until it closes, every read sees this moment, and holds up no writer. */
  freeze(): Promise<void>;
  close(): Promise<void>;
}

export interface SqlStore extends Store {
  /** For a store that was opened for this alone. */
  dump(): AsyncGenerator<Whole>;
}

export function sqlStore(driver: Driver): SqlStore {
  const select = reads(driver.dialect);
  const batcher = new Batcher(driver);
  const unacknowledged = (rows: readonly Tables['outbox'][]): Pending[] =>
    rows.map(toPending).filter((pending) => !batcher.isAcknowledged(pending));

  const store: SqlStore = {
    dump: () => dump(driver, store),
    commit: (commit) => batcher.commit(commit),
    acknowledge: (pending) => batcher.acknowledge(pending),
    async load(id) {
      const rows = await driver.read(select.load, id);
      if (!rows[0]) return undefined;
      const queued = rows.flatMap(({ machine, queuedBy, index, effect }) =>
        effect === null ? [] : [{ stream: id, machine, revision: queuedBy!, index: index!, effect }],
      );
      return { stream: toStream(rows[0]), outbox: unacknowledged(queued) };
    },
    hasEvent: async (stream, eventId) => (await driver.read(select.event, { stream, eventId })).length > 0,
    pending: async () => unacknowledged(await driver.read(select.pending, undefined)),
    timers: () => driver.read(select.timers, undefined),
    counts: () => driver.read(select.counts, undefined),
    async history(stream, page) {
      const rows = await driver.read(select.history, { stream, ...page });
      return rows.map((row): Entry => ({ ...row, event: parse(row.event, stream) }));
    },
    async list(query) {
      const rows = await driver.read(select.list(query), query);
      const page = rows.slice(0, query.limit);
      return { streams: page.map(toStream), next: rows.length > page.length ? String(page.at(-1)?.position) : null };
    },
    async close() {
      await batcher.drain();
      await driver.close();
    },
  };
  return store;
}

export function toStream({ id, machine, revision, snapshot }: StreamRow): Stream {
  return { id, machine, revision, snapshot: parse(snapshot, id) };
}

function toPending(row: Tables['outbox']): Pending {
  return { ...row, effect: parse(row.effect, row.stream) };
}

function parse<Value>(json: string, stream: string): Value {
  try {
    return JSON.parse(json) as Value;
  } catch (cause) {
    throw new StoreError('store-damaged', `The stored record of ${stream} is damaged. Restore a backup.`, { cause });
  }
}
