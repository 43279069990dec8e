import { DummyDriver, Kysely, sql, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from 'kysely';
import type { Dialect } from './schema.ts';

const count = (row: 'new' | 'old', change: number): string =>
  `insert into counts values (${row}.kind, ${row}.state, ${change}) on conflict do update set count = count + excluded.count;`;

export const sqlite: Dialect = {
  db: new Kysely({
    dialect: {
      createAdapter: () => new SqliteAdapter(),
      createDriver: () => new DummyDriver(),
      createIntrospector: (db) => new SqliteIntrospector(db),
      createQueryCompiler: () => new SqliteQueryCompiler(),
    },
  }),
  serial: sql`integer`,
  clustered: sql`without rowid`,
  derived: [
    // A prefix of an indexed length is read lazily, newest first. Any other gathers every match before the first row.
    // The words arrive split and folded, and the ascii tokenizer leaves them as they are.
    `create virtual table words using fts5(
       text, content = '', contentless_delete = 1, detail = none, tokenize = ascii,
       prefix = '1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16')`,
    `create trigger listed after insert on listings begin ${count('new', 1)} end`,
    `create trigger moved after update on listings begin ${count('old', -1)} ${count('new', 1)} end`,
  ],
  matches: (prefixes) => sql`words.words match ${prefixes}`,
  // A word holds no quotation mark, so it cannot become syntax. The empty phrase matches nothing.
  prefixes: (words) => words.map((word) => `"${word}"*`).join(' ') || '""',
};
