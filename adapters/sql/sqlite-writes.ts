import type Database from 'better-sqlite3';
import type { Commit, Pending } from '../../core/engine/store.ts';
import { sqlite } from './sqlite-dialect.ts';
import { statement } from './statement.ts';
import { wordsOf } from './words.ts';
import * as writes from './writes.ts';

type Batch = (commits: readonly Commit[], acknowledged: readonly Pending[]) => writes.Outcome[];

/** Gives the function that writes a batch. It must run inside a transaction. */
export function batchWriter(prepared: (sql: string) => Database.Statement): Batch {
  /** The function that it gives says whether a row was found or changed. */
  function runner<Row>(write: writes.Write<Row>): (row: Row) => boolean {
    const { sql, bind } = statement<Row, unknown>((at) => write(sqlite.db, (name) => at((row) => row[name])));
    return (row) => {
      const query = prepared(sql);
      return query.reader ? query.get(bind(row)) !== undefined : query.run(bind(row)).changes > 0;
    };
  }

  const [findEvent, create, advance] = [runner(writes.findEvent), runner(writes.create), runner(writes.advance)];
  const [record, queue, dequeue] = [runner(writes.record), runner(writes.queue), runner(writes.dequeue)];
  const [list, putText, putWords] = [runner(writes.list), runner(writes.putText), runner(writes.putWords)];

  // Both refusals come before the first change, so a refused commit leaves nothing to undo.
  function write(commit: Commit): writes.Outcome {
    const row = writes.commitRow(commit);
    if (row.eventId !== null && findEvent(row)) return 'duplicate';
    if (!(row.revision === 1 ? create(row) : advance(row))) return 'conflict';
    record(row);
    for (const pending of commit.outbox) queue(writes.effectRow(pending));
    const listing = writes.listingRow(commit);
    if (listing !== null) {
      list(listing);
      if (putText(listing)) putWords({ ...listing, text: wordsOf(listing.text).join(' ') });
    }
    return 'committed';
  }

  return (commits, acknowledged) => {
    acknowledged.forEach(dequeue);
    return commits.map(write);
  };
}
