import { type RawBuilder, sql } from 'kysely';
import type { Query, Timer } from '../../core/engine/store.ts';
import type { Dialect, Tables } from './schema.ts';
import { type Parameter, type Statement, statement } from './statement.ts';
import { wordsOf } from './words.ts';

export type StreamRow = Omit<Tables['streams'], 'dueAt'>;
type ListStatement = Statement<Query, StreamRow & { position: number }>;

/** Each read is one statement, so none can see half of another process's commit. */
export interface Reads {
  /** A row for each queued effect, or one with none. */
  readonly load: Statement<
    string,
    StreamRow & { queuedBy: number | null; index: number | null; effect: string | null }
  >;
  readonly event: Statement<{ stream: string; eventId: string }>;
  readonly pending: Statement<void, Tables['outbox']>;
  readonly timers: Statement<void, Timer>;
  readonly history: Statement<{ stream: string; after: number; limit: number }, Omit<Tables['history'], 'stream'>>;
  readonly counts: Statement<void, Tables['counts']>;
  /** Finds one row more than the limit, which shows that there is a next page. */
  list(query: Query): ListStatement;
}

const streamColumns = ['streams.id', 'streams.machine', 'streams.revision', 'streams.snapshot'] as const;

export function reads(dialect: Dialect): Reads {
  const { db } = dialect;
  const lists = new Map<string, ListStatement>();
  return {
    load: statement((at) =>
      db
        .selectFrom('streams')
        .leftJoin('outbox', 'outbox.stream', 'streams.id')
        .select([...streamColumns, 'outbox.revision as queuedBy', 'index', 'effect'])
        .where((where) => where.and({ id: at((id) => id) }))
        .orderBy('outbox.revision')
        .orderBy('index'),
    ),
    event: statement((at) =>
      db
        .selectFrom('history')
        .select('revision')
        .where((where) => where.and({ stream: at(({ stream }) => stream), eventId: at(({ eventId }) => eventId) })),
    ),
    pending: statement(() =>
      db.selectFrom('outbox').selectAll().orderBy('stream').orderBy('revision').orderBy('index'),
    ),
    timers: statement(() =>
      db
        .selectFrom('streams')
        .select(['id as stream', 'dueAt'])
        .where('dueAt', 'is not', null)
        .$narrowType<{ dueAt: number }>(),
    ),
    history: statement((at) =>
      db
        .selectFrom('history')
        .select(['revision', 'eventId', 'event', 'from', 'to'])
        .where(sql<boolean>`stream = ${at(({ stream }) => stream)} and revision > ${at(({ after }) => after)}`)
        .orderBy('revision')
        .limit(at(({ limit }) => limit)),
    ),
    counts: statement(() =>
      db.selectFrom('counts').selectAll().where('count', '>', sql.lit(0)).orderBy('kind').orderBy('state'),
    ),
    list(query) {
      const used = filters.filter(({ applies }) => applies(query));
      const shape = used.map((filter) => filters.indexOf(filter)).join();
      if (!lists.has(shape)) lists.set(shape, list(dialect, used));
      return lists.get(shape)!;
    },
  };
}

interface Filter {
  readonly applies: (query: Query) => boolean;
  readonly condition: (at: Parameter<Query>, dialect: Dialect) => RawBuilder<boolean>;
}

const equals = (field: 'kind' | 'state' | 'parent'): Filter => ({
  applies: (query) => query[field] !== undefined,
  condition: (at) => sql`${sql.id('listings', field)} = ${at((query) => query[field])}`,
});

/** The value is written into the SQL, since a partial index serves only a condition that it can see. */
const flag = (field: 'open' | 'attention' | 'archived', value: boolean): Filter => ({
  applies: (query) => query[field] === value,
  condition: () => sql`${sql.id('listings', field)} = ${sql.lit(Number(value))}`,
});

const search: Filter = {
  applies: ({ q }) => Boolean(q?.trim()),
  condition: (at, dialect) => dialect.matches(at(({ q }) => dialect.prefixes(wordsOf(q!)))),
};

const idPrefix: Filter = {
  applies: (query) => query.idPrefix !== undefined,
  condition: (at) =>
    sql`listings.id between ${at((query) => query.idPrefix)} and ${at((query) => `${query.idPrefix}\u{10FFFF}`)}`,
};

/** Narrowest first. The first that applies picks the index, so a list is as fast without statistics as with them. */
const filters: readonly Filter[] = [
  search,
  equals('parent'),
  idPrefix,
  flag('attention', true),
  equals('state'),
  flag('open', true),
  flag('archived', true),
  equals('kind'),
  flag('attention', false),
  flag('open', false),
  flag('archived', false),
];

function list(dialect: Dialect, used: readonly Filter[]): ListStatement {
  const searching = used.includes(search);
  const position = sql.ref<number>(searching ? 'words.rowid' : 'listings.position');
  return statement((at) => {
    // `is true` changes no result, but hides a condition from the planner.
    const conditions = used
      .map(({ condition }) => condition(at, dialect))
      .map((condition, rank) => (rank === 0 ? condition : sql<boolean>`(${condition}) is true`));
    const end = at(({ after }) => (after === undefined ? Number.MAX_SAFE_INTEGER : Number(after) || 0));
    // The page is chosen before any snapshot is read: a prefix of ids may have to sort every listing.
    const page = dialect.db
      .selectFrom('listings')
      .$if(searching, (select) => select.innerJoin('words', 'words.rowid', 'listings.position'))
      .select(['listings.id', 'listings.position'])
      .where((where) => where.and([...conditions, where(position, '<', sql<number>`cast(${end} as bigint)`)]))
      .orderBy(position, 'desc')
      .limit(at(({ limit }) => limit + 1));
    return dialect.db
      .selectFrom(page.as('page'))
      .innerJoin('streams', 'streams.id', 'page.id')
      .select([...streamColumns, 'page.position'])
      .orderBy('page.position', 'desc');
  });
}
