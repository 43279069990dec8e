import { DummyDriver, Kysely, PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler, sql } from 'kysely';
import type { Dialect } from './schema.ts';

/** The advisory lock that writers take in turn: "Pawl" in ASCII. */
export const WRITE_LOCK = 0x5061776c;

const count = (row: 'new' | 'old', change: number): string =>
  `insert into counts values (${row}.kind, ${row}.state, ${change})
   on conflict (kind, state) do update set count = counts.count + excluded.count;`;

/** Ids compare by their bytes, whatever the database's locale. */
const bytewise = (table: string, column: string): string =>
  `alter table ${table} alter ${column} type text collate "C"`;

export const postgres: Dialect = {
  db: new Kysely({
    dialect: {
      createAdapter: () => new PostgresAdapter(),
      createDriver: () => new DummyDriver(),
      createIntrospector: (db) => new PostgresIntrospector(db),
      createQueryCompiler: () => new PostgresQueryCompiler(),
    },
  }),
  serial: sql`bigserial`,
  clustered: sql``,
  derived: [
    bytewise('streams', 'id'),
    bytewise('history', 'stream'),
    bytewise('outbox', 'stream'),
    bytewise('listings', 'id'),
    // Here a text is stored as its words, split and folded, and goes through no parser.
    `alter table texts alter position type bigint,
       add words tsvector generated always as (array_to_tsvector(string_to_array(text, ' '))) stored`,
    'create index texts_words on texts using gin (words)',
    'create view words as select position as rowid, words from texts',
    `create function recount() returns trigger language plpgsql set search_path = pawl as $$ begin
       if tg_op = 'UPDATE' then ${count('old', -1)} end if;
       ${count('new', 1)}
       return null;
     end $$`,
    'create trigger counted after insert or update on listings for each row execute function recount()',
  ],
  matches: (prefixes) => sql`words.words @@ cast(${prefixes} as tsquery)`,
  // A word holds no quotation mark, so it cannot become syntax. No word is a dash, so that matches nothing.
  prefixes: (words) => words.map((word) => `'${word}':*`).join(' & ') || `'-'`,
};
