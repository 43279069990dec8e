import { type Generated, type Kysely, type RawBuilder, sql } from 'kysely';
import { StoreError } from '../../core/engine/store.ts';

/** Flags are 0 or 1, and values are JSON text, which every database keeps unchanged. */
export interface Tables {
  streams: { id: string; machine: string; revision: number; snapshot: string; dueAt: number | null };
  history: { stream: string; revision: number; eventId: string | null; event: string; from: string; to: string };
  outbox: { stream: string; revision: number; index: number; machine: string; effect: string };
  /** Apart from `streams`, so that a commit which changes nothing here touches none of its indexes. */
  listings: {
    /** Rises with each stream that is listed, so it orders every list. */
    position: Generated<number>;
    id: string;
    kind: string;
    state: string;
    open: number;
    attention: number;
    archived: number;
    parent: string | null;
    createdAt: number;
  };
  texts: { position: number; text: string };
  /** The search index over `texts`. Each database builds its own. */
  words: { rowid: number; text: string };
  /** Kept in step with `listings` by the database. */
  counts: { kind: string; state: string; count: number };
}

export type Builder = Kysely<Tables>;

/** What differs from one database to the next. */
export interface Dialect {
  /** Only compiles: it is connected to nothing. */
  readonly db: Builder;
  /** The type of a primary key that numbers its rows. */
  readonly serial: RawBuilder<unknown>;
  /** Ends the definition of a table that is best stored in the order of its key. */
  readonly clustered: RawBuilder<unknown>;
  /** Creates `words`, and whatever maintains `counts`. */
  readonly derived: readonly string[];
  /** The condition on `words` that holds where each prefix starts a word. */
  matches(prefixes: RawBuilder<string>): RawBuilder<boolean>;
  /** The value that `matches` takes. */
  prefixes(words: readonly string[]): string;
}

/** A store's version is the number of migrations it has had. Add to the end, and never edit one that has shipped. */
export const migrations: readonly ((dialect: Dialect) => readonly string[])[] = [
  ({ db: { schema }, serial, clustered, derived }) => {
    const listings = (name: string, column: string) =>
      schema.createIndex(`listings_${name}`).on('listings').columns([column, 'position']);
    const flagged = (flag: string) => listings(flag, flag).where(sql.ref(flag), '=', 1);
    const shared = [
      schema
        .createTable('streams')
        .addColumn('id', 'text', (column) => column.primaryKey())
        .addColumn('machine', 'text')
        .addColumn('revision', 'integer')
        .addColumn('dueAt', 'bigint')
        .addColumn('snapshot', 'text'),
      schema.createIndex('streams_due').on('streams').columns(['dueAt', 'id']).where('dueAt', 'is not', null),
      schema
        .createTable('history')
        .addColumn('stream', 'text')
        .addColumn('revision', 'integer')
        .addColumn('eventId', 'text')
        .addColumn('from', 'text')
        .addColumn('to', 'text')
        .addColumn('event', 'text')
        .addPrimaryKeyConstraint('history_key', ['stream', 'revision'])
        .modifyEnd(clustered),
      schema
        .createIndex('history_event')
        .unique()
        .on('history')
        .columns(['stream', 'eventId'])
        .where('eventId', 'is not', null),
      schema
        .createTable('outbox')
        .addColumn('stream', 'text')
        .addColumn('revision', 'integer')
        .addColumn('index', 'integer')
        .addColumn('machine', 'text')
        .addColumn('effect', 'text')
        .addPrimaryKeyConstraint('outbox_key', ['stream', 'revision', 'index'])
        .modifyEnd(clustered),
      schema
        .createTable('listings')
        .addColumn('position', serial, (column) => column.primaryKey())
        .addColumn('id', 'text', (column) => column.unique())
        .addColumn('kind', 'text')
        .addColumn('state', 'text')
        .addColumn('open', 'integer')
        .addColumn('attention', 'integer')
        .addColumn('archived', 'integer')
        .addColumn('parent', 'text')
        .addColumn('createdAt', 'bigint'),
      listings('kind', 'kind'),
      listings('state', 'state'),
      listings('parent', 'parent').where(sql.ref('parent'), 'is not', null),
      flagged('open'),
      flagged('attention'),
      flagged('archived'),
      schema
        .createTable('texts')
        .addColumn('position', 'integer', (column) => column.primaryKey())
        .addColumn('text', 'text'),
      schema
        .createTable('counts')
        .addColumn('kind', 'text')
        .addColumn('state', 'text')
        .addColumn('count', 'integer')
        .addPrimaryKeyConstraint('counts_key', ['kind', 'state'])
        .modifyEnd(clustered),
    ];
    return [...shared.map((definition) => definition.compile().sql), ...derived];
  },
];

export function tooNew(store: string, version: number): StoreError {
  const why = `The store ${store} has version ${version}, and this Pawl reads up to ${migrations.length}. Upgrade Pawl.`;
  return new StoreError('store-too-new', why);
}
