// The statements that store a commit. SQLite runs them one by one, and PostgreSQL inside one function.
import { type Compilable, type RawBuilder, sql } from 'kysely';
import type { Commit, Pending, Store } from '../../core/engine/store.ts';
import type { Builder, Tables } from './schema.ts';

export type Outcome = Awaited<ReturnType<Store['commit']>>;

export type CommitRow = Tables['streams'] & Pick<Tables['history'], 'eventId' | 'event' | 'from' | 'to'>;
export type ListingRow = Omit<Tables['listings'], 'position'> & { text: string };
export type EffectRow = Tables['outbox'];
export type EffectKey = Pick<Pending, 'stream' | 'revision' | 'index'>;

/** Stands for one field of the row that is being written. */
export type Field<Row> = <Name extends keyof Row & string>(name: Name) => RawBuilder<Row[Name]>;
export type Write<Row> = (db: Builder, field: Field<Row>) => Compilable;

export function commitRow({ stream, entry, dueAt }: Commit): CommitRow {
  const { id, machine, revision } = stream;
  const { eventId, from, to } = entry;
  const [snapshot, event] = [JSON.stringify(stream.snapshot), JSON.stringify(entry.event)];
  return { id, machine, revision, snapshot, dueAt, eventId, event, from, to };
}

export function listingRow({ stream, listing }: Commit): ListingRow | null {
  if (listing === null) return null;
  const { kind, parent, createdAt, text } = listing;
  const [open, attention, archived] = [Number(listing.open), Number(listing.attention), Number(listing.archived)];
  return { id: stream.id, kind, state: stream.snapshot.state, open, attention, archived, parent, createdAt, text };
}

export const effectRow = (pending: Pending): EffectRow => ({ ...pending, effect: JSON.stringify(pending.effect) });

type Fields<Row, Name extends keyof Row> = { [Each in Name]: RawBuilder<Row[Each]> };

function fields<Row, Name extends keyof Row & string>(field: Field<Row>, ...names: Name[]): Fields<Row, Name> {
  return Object.fromEntries(names.map((name) => [name, field(name)])) as Fields<Row, Name>;
}

export const findEvent: Write<CommitRow> = (db, field) =>
  db.selectFrom('history').select('revision').where('stream', '=', field('id')).where('eventId', '=', field('eventId'));

export const create: Write<CommitRow> = (db, field) =>
  db
    .insertInto('streams')
    .values(fields(field, 'id', 'machine', 'revision', 'snapshot', 'dueAt'))
    .onConflict((conflict) => conflict.doNothing());

export const advance: Write<CommitRow> = (db, field) =>
  db
    .updateTable('streams')
    .set(fields(field, 'revision', 'snapshot', 'dueAt'))
    .where('id', '=', field('id'))
    .where('revision', '=', sql<number>`${field('revision')} - 1`);

export const record: Write<CommitRow> = (db, field) =>
  db
    .insertInto('history')
    .values({ stream: field('id'), ...fields(field, 'revision', 'eventId', 'event', 'from', 'to') });

export const queue: Write<EffectRow> = (db, field) =>
  db.insertInto('outbox').values(fields(field, 'stream', 'revision', 'index', 'machine', 'effect'));

export const dequeue: Write<EffectKey> = (db, field) =>
  db.deleteFrom('outbox').where((where) => where.and(fields(field, 'stream', 'revision', 'index')));

const listed = ['kind', 'state', 'open', 'attention', 'archived', 'parent', 'createdAt'] as const;
const columns = (table: string): RawBuilder<unknown> => sql.join(listed.map((name) => sql.id(table, name)));

export const list: Write<ListingRow> = (db, field) =>
  db
    .insertInto('listings')
    .values(fields(field, 'id', ...listed))
    .onConflict((conflict) =>
      conflict
        .column('id')
        .doUpdateSet(Object.fromEntries(listed.map((name) => [name, sql.id('excluded', name)])))
        .where(sql<boolean>`(${columns('listings')}) is distinct from (${columns('excluded')})`),
    );

const textRow = (db: Builder, field: Field<ListingRow>) => ({
  position: db.selectFrom('listings').select('position').where('id', '=', field('id')),
  text: field('text'),
});

/** Changes a row only if the text is new. */
export const putText: Write<ListingRow> = (db, field) =>
  db
    .insertInto('texts')
    .values(textRow(db, field))
    .onConflict((conflict) =>
      conflict
        .column('position')
        .doUpdateSet({ text: sql.ref('excluded.text') })
        .whereRef('texts.text', '<>', 'excluded.text'),
    );

/** For SQLite, whose search index is a table apart. */
export const putWords: Write<ListingRow> = (db, field) => {
  const { position, text } = textRow(db, field);
  return db.replaceInto('words').values({ rowid: position, text });
};
