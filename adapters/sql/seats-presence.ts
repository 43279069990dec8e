// A seat's sign of life: one connection that listens, and beats, and is made again whenever it breaks.
import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { CHANNEL, type Topic } from './seats-schema.ts';

export interface Presence {
  readonly name: string;
  readonly lostAfterMs: number;
  /** Null for a visitor: it is given no work, and takes nobody for lost. */
  readonly offers: () => readonly string[] | null;
  /** What it has to say to the others, as JSON. */
  readonly word: () => string | null;
  /** The last change that it has heard. */
  readonly heard: () => number;
  readonly onTopic: (topic: Topic) => void;
  readonly onError: (error: unknown) => void;
}

const RECONNECT_MS = 250;
const BEATS_BEFORE_LOST = 12;

export const BEAT = `
  insert into seats values ($1, $2, pg_backend_pid(), $3, $4, now()) on conflict (name) do update
  set offers = excluded.offers, listener = excluded.listener, heard = excluded.heard, word = excluded.word,
    seen = excluded.seen`;

// By the database's clock, so the machines' own need not agree.
const REAP = `
  with lost as (select name from seats where seen < now() - $1 * interval '1 ms' for update skip locked)
  delete from seats where name in (select name from lost)`;

const PRUNE = `
  with heard as (select number from changes where number < (select min(heard) from seats) for update skip locked),
  pruned as (delete from changes where number in (select number from heard) returning id, revision, number)
  insert into touched select id, max(revision), max(number) from pruned group by id order by id
  on conflict (id) do update set revision = excluded.revision, number = excluded.number
  where touched.number < excluded.number`;

/** Resolves once the signal has aborted. */
export async function stayPresent(pool: pg.Pool, presence: Presence, signal: AbortSignal): Promise<void> {
  let reported = false;
  while (!signal.aborted) {
    try {
      const client = await pool.connect();
      reported = false;
      await attend(client, presence, signal).finally(() => client.release(true));
    } catch (error) {
      if (!reported && !signal.aborted) presence.onError(error);
      reported = true;
      await sleep(RECONNECT_MS);
    }
  }
}

async function attend(client: pg.PoolClient, presence: Presence, signal: AbortSignal): Promise<void> {
  const { name, lostAfterMs, offers, heard, word, onTopic } = presence;
  let wake = (): void => {};
  const rouse = (): void => wake();
  client.on('notification', ({ payload }) => onTopic(payload as Topic)).on('error', rouse);
  await client.query(`listen ${CHANNEL}`);
  signal.addEventListener('abort', rouse);
  try {
    for (let beats = 0; !signal.aborted; beats++) {
      const woken = new Promise<void>((resolve) => (wake = resolve));
      await client.query(BEAT, [name, offers(), heard(), word()]);
      if (beats === 0) onTopic('seats');
      onTopic('changes');
      onTopic('errands');
      // Only a seat that has itself been in touch all along can tell a silent seat from an absent database.
      if (beats >= BEATS_BEFORE_LOST && offers()) await client.query(REAP, [lostAfterMs]);
      await client.query(PRUNE);
      const timer = setTimeout(rouse, lostAfterMs / BEATS_BEFORE_LOST);
      await woken;
      clearTimeout(timer);
    }
  } finally {
    signal.removeEventListener('abort', rouse);
  }
}
