// Adds its name to one shared stream for ever, and prints each revision that the store acknowledged.
import { writeSync } from 'node:fs';
import { openSqliteStore } from '../../../adapters/sql/sqlite.ts';
import { commitOf } from './commits.ts';

const [path, name] = process.argv.slice(2);
const store = await openSqliteStore(path);
for (;;) {
  const revision = ((await store.load('shared'))?.stream.revision ?? 0) + 1;
  const commit = commitOf('shared', revision, { state: name, eventId: `${name}-${revision}`, effects: [name] });
  if ((await store.commit(commit)) !== 'committed') continue;
  writeSync(1, `${revision}\n`);
  // SQLite's lock is not fair, so give the others a turn.
  await new Promise((resolve) => setTimeout(resolve, 2));
}
