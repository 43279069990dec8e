// The collectors that share a PostgreSQL store. None leads: every question of "who" is settled by a row.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Company } from '../../core/engine/store.ts';
import { coalesce } from './coalesce.ts';
import { Server } from './postgres-server.ts';
import { openErrands, type Errands } from './seats-errands.ts';
import { readNews } from './seats-news.ts';
import { openNotes, type Notes } from './seats-notes.ts';
import { BEAT, stayPresent, type Presence } from './seats-presence.ts';
import { defineSeats, type Ask, type Topic } from './seats-schema.ts';

export interface Seat {
  readonly name: string;
  /** What it can run. */
  readonly offers: readonly string[];
  /** What it last said. Null once it has stopped. */
  readonly word: unknown;
}

export interface PublicKey {
  readonly name: string;
  readonly pem: string;
}

export interface Seats extends Company, Notes, Pick<Errands, 'send' | 'serve'> {
  readonly me: string;
  /** Those that are not lost. */
  list(): Promise<Seat[]>;
  /** The same without this one, as they were at the last `onChange`. */
  others(): readonly Seat[];
  /** Replaces this seat's word. */
  say(word: unknown): void;
  /** Gives the attempt's seat, having chosen one if it had none. Where no seat has what it needs, that is this one. */
  place(attempt: string, wish: { needs: string | null; near: string | null }): Promise<string>;
  /** Records attempts that a home had before it was a seat. */
  own(seat: string, attempts: readonly string[]): Promise<void>;
  /** Null for an attempt that has not been placed. */
  seatOf(attempt: string): Promise<string | null>;
  /** Every attempt that has been placed, by seat. */
  placements(): Promise<{ seat: string; attempts: string[] }[]>;
  /** True if the attempt's seat is lost. That seat is then told, should it return. */
  abandon(attempt: string): Promise<boolean>;
  /** Hands over each attempt of this seat's that was abandoned. */
  reclaim(take: (attempt: string) => Promise<void>): Promise<void>;
  /** Keeps these for good, and gives all the others. */
  swapKeys(own: readonly PublicKey[]): Promise<PublicKey[]>;
  /** Hears when a seat comes, changes or is lost, and when this one is back in touch. */
  onChange(listener: () => void): void;
  /** Gives up its claims but not its place, since its runners carry on. A visitor leaves no trace. */
  close(): Promise<void>;
}

const CONNECTIONS = 4;
const AGAIN_MS = 250;

// A name can be longer than an index allows.
const keyOf = `encode(sha256(convert_to($1, 'UTF8')), 'hex')`;
const CLAIM = `
  insert into claims values (${keyOf}, $2)
  on conflict (name) do update set seat = $2 where claims.seat = $2 returning name`;
const RELEASE = `
  with released as (delete from claims where name = ${keyOf} and seat = $2)
  delete from outbox where stream = $3 and (revision, index) in (select * from unnest($4::integer[], $5::integer[]))`;
// A seat that is in touch goes before one that may be restarting, and then the one that has the item's commits.
const PLACE = `
  insert into placements values ($1, coalesce(
    (select name from seats where offers is not null and ($2::text is null or $2 = any(offers))
     order by listener in (select pid from pg_stat_activity) desc, name = $3 desc, random() limit 1),
    $4))
  on conflict do nothing`;
const ABANDON = `
  update placements set abandoned = true where attempt = $1 and seat not in (select name from seats) returning seat`;
const LIST = 'select name, offers, word::json from seats where offers is not null order by name';
const LEAVE = `
  with visitor as (delete from seats where name = $1 and offers is null)
  update seats set listener = 0, word = null where name = $1 and offers is not null`;
const SWAP_KEYS = `
  with own as (select * from json_populate_recordset(null::keys, $1)),
  kept as (insert into keys select * from own order by name on conflict do nothing)
  select * from keys where name not in (select name from own)`;

/** The store must have been opened first. */
export async function joinSeats(url: string, seat: Omit<Presence, 'heard' | 'word' | 'onTopic'>): Promise<Seats> {
  const { name: me } = seat;
  const server = new Server(url);
  const [pool, listening] = [server.pool(CONNECTIONS), server.pool(1)];
  const closed = new AbortController();
  setMaxListeners(0, closed.signal);
  const listeners = new Set<() => void>();

  const ask: Ask = (text, ...values) => server.query(pool, { text, values });
  /** For what must not be given up because the database is restarting. Each such statement is harmless on repeat. */
  const insist: Ask = async (...query) => {
    for (; ; await sleep(AGAIN_MS, null, { signal: closed.signal })) {
      const rows = await ask<never>(...query).catch(() => null);
      if (rows) return rows;
    }
  };
  const letGo = (): Promise<unknown> =>
    ask('with dropped as (delete from errands where asker = $1) delete from claims where seat = $1', me);

  try {
    await ask(defineSeats);
    await ask(BEAT, me, seat.offers(), 0, null);
    await letGo();
  } catch (error) {
    await pool.end();
    throw error;
  }

  const news = readNews(ask);
  const errands = openErrands(me, insist, closed.signal);
  let word: string | null = null;
  let others: readonly Seat[] = [];
  const list = (): Promise<Seat[]> => insist(LIST);
  const survey = coalesce(async () => {
    others = (await list()).filter(({ name }) => name !== me);
    listeners.forEach((listener) => listener());
  });
  await survey();

  function onTopic(topic: Topic): void {
    if (topic === 'changes') void news.catchUp();
    else errands.look().catch(() => {});
    // It fails only once the seat has closed.
    if (topic === 'seats') survey().catch(() => {});
  }
  const onError = (error: unknown): void => seat.onError(server.failure(error));
  const present = stayPresent(
    listening,
    { ...seat, heard: news.heard, word: () => word, onTopic, onError },
    closed.signal,
  );

  const seatOf: Seats['seatOf'] = async (attempt) =>
    (await insist<{ seat: string }>('select seat from placements where attempt = $1', attempt))[0]?.seat ?? null;

  return {
    me,
    seatOf,
    send: errands.send,
    serve: errands.serve,
    catchUp: news.catchUp,
    onChange: (listener) => void listeners.add(listener),
    list,
    others: () => others,
    say(said) {
      if (JSON.stringify(said) === word) return;
      word = JSON.stringify(said);
      // If this fails, the next beat says it.
      ask('update seats set word = $2 where name = $1', me, word).catch(() => {});
    },
    ...openNotes(ask),
    placements: () => insist('select seat, array_agg(attempt) as attempts from placements group by seat order by seat'),
    claim: async (name) => (await ask(CLAIM, name, me)).length > 0,
    async release(name, delivered) {
      const [revisions, indexes] = [delivered.map(({ revision }) => revision), delivered.map(({ index }) => index)];
      await ask(RELEASE, name, me, delivered[0]?.stream, revisions, indexes);
    },
    async follow(hear, sweep) {
      await news.follow(hear);
      listeners.add(sweep);
    },
    async place(attempt, { needs, near }) {
      await insist(PLACE, attempt, needs, near, me);
      return (await seatOf(attempt))!;
    },
    async own(owner, attempts) {
      await ask('insert into placements select unnest($1::text[]), $2 on conflict do nothing', attempts, owner);
    },
    abandon: async (attempt) => (await insist(ABANDON, attempt)).length > 0,
    swapKeys: (own) => insist(SWAP_KEYS, JSON.stringify(own)),
    async reclaim(take) {
      const abandoned = await insist<{ attempt: string }>('select * from placements where seat = $1 and abandoned', me);
      for (const { attempt } of abandoned) {
        await take(attempt);
        await insist('update placements set abandoned = false where attempt = $1', attempt);
      }
    },
    async close() {
      closed.abort();
      listeners.clear();
      await present;
      // With the database away, its claims wait for its next start, or until it is lost.
      await letGo().then(() => ask(LEAVE, me), onError);
      await Promise.all([pool.end(), listening.end()]);
    },
  };
}
