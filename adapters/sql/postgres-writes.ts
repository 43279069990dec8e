// A batch of commits as one call, so that it costs one round trip and one sync however many it holds.
import { sql } from 'kysely';
import type { Commit, Pending } from '../../core/engine/store.ts';
import { postgres, WRITE_LOCK } from './postgres-dialect.ts';
import { wordsOf } from './words.ts';
import * as writes from './writes.ts';

const on = <Row>(record: string, write: writes.Write<Row>): string =>
  write(postgres.db, (name) => sql.id(record, name).$castTo()).compile().sql;

/**
 * Each writing connection defines it for itself, so it is always this version's. Batches take turns: none can then
 * deadlock with another, and positions rise in the order of commit.
 */
export const defineBatch = `
  create function pg_temp.write_batch(commits json, acknowledged json) returns text[] language plpgsql as $$
  declare
    c record; l record; e record; outcomes text[] := '{}';
  begin
    perform pg_advisory_xact_lock(${WRITE_LOCK});
    for e in select * from json_to_recordset(acknowledged) as (stream text, revision integer, index integer) loop
      ${on('e', writes.dequeue)};
    end loop;
    for c in select * from json_to_recordset(commits) as (
      id text, machine text, revision integer, snapshot text, "dueAt" numeric,
      "eventId" text, event text, "from" text, "to" text, outbox json, listing json
    ) loop
      if c."eventId" is not null then
        if exists (${on('c', writes.findEvent)}) then outcomes := outcomes || text 'duplicate'; continue; end if;
      end if;
      if c.revision = 1 then ${on('c', writes.create)}; else ${on('c', writes.advance)}; end if;
      if not found then outcomes := outcomes || text 'conflict'; continue; end if;
      ${on('c', writes.record)};
      for e in select * from json_populate_recordset(null::outbox, c.outbox) loop ${on('e', writes.queue)}; end loop;
      if c.listing is not null then
        select * into l from json_to_record(c.listing) as (
          id text, kind text, state text, open integer, attention integer, archived integer,
          parent text, "createdAt" numeric, text text
        );
        ${on('l', writes.list)};
        ${on('l', writes.putText)};
      end if;
      outcomes := outcomes || text 'committed';
    end loop;
    -- A lost acknowledgement only repeats a delivery, so by itself it does not wait for the disk.
    if outcomes = '{}' then perform set_config('synchronous_commit', 'off', true); end if;
    return outcomes;
  end $$`;

export const callBatch = 'select pg_temp.write_batch($1, $2) as outcomes';

export function batchValues(commits: readonly Commit[], acknowledged: readonly Pending[]): string[] {
  const keys = acknowledged.map(({ stream, revision, index }) => ({ stream, revision, index }));
  return [JSON.stringify(commits.map(rowsOf)), JSON.stringify(keys)];
}

function rowsOf(commit: Commit): object {
  const listing = writes.listingRow(commit);
  return {
    ...writes.commitRow(commit),
    outbox: commit.outbox.map(writes.effectRow),
    listing: listing && { ...listing, text: wordsOf(listing.text).join(' ') },
  };
}
