// What seats keep beside the store. A store that no collector has joined has none of it, and pays nothing for it.
import { WRITE_LOCK } from './postgres-dialect.ts';

export type Ask = <Row = object>(text: string, ...values: unknown[]) => Promise<Row[]>;

/** A notification only says where to look, so one that is missed costs nothing but time. */
export const CHANNEL = 'pawl';
export type Topic = 'changes' | 'errands' | 'seats';

const tell = (topic: Topic): string => `execute function tell('${topic}')`;

export const defineSeats = `do $do$ begin
  perform pg_advisory_xact_lock(${WRITE_LOCK});
  if exists (select from pg_tables where schemaname = 'pawl' and tablename = 'seats') then return; end if;

  -- Deleting a seat is what it means to be lost: its claims and errands go with it.
  -- One with null for its offers is a visitor, which only asks.
  create table seats (
    name text primary key, offers text[], listener integer, heard bigint, word text, seen timestamptz
  );
  create table claims (name text primary key, seat text not null references seats on delete cascade);
  create table errands (
    id uuid primary key,
    seat text not null references seats on delete cascade,
    asker text not null references seats on delete cascade,
    request text,
    answer text
  );
  -- An attempt is placed once, and that outlives its seat.
  create table placements (attempt text primary key, seat text not null, abandoned boolean not null default false);
  create index on placements (seat) where abandoned;
  create table keys (name text primary key, pem text);
  create table notes (name text primary key, value text);
  -- Each commit, until every seat has heard it. Writers take turns, so the numbers rise in the order of commit.
  create table changes (
    number bigserial primary key,
    id text collate "C", machine text, revision integer, before text, snapshot text, "dueAt" bigint
  );
  -- What is left of them afterwards: each stream's last, for a seat that was lost meanwhile.
  create table touched (id text collate "C" primary key, revision integer, number bigint);
  create index on touched (number);

  create function tell() returns trigger language plpgsql as $$ begin
    perform pg_notify('${CHANNEL}', tg_argv[0]);
    return null;
  end $$;
  create function note() returns trigger language plpgsql as $$ begin
    insert into pawl.changes (id, machine, revision, before, snapshot, "dueAt")
    values (new.id, new.machine, new.revision, old.snapshot, new.snapshot, new."dueAt");
    return null;
  end $$;
  create trigger noted after insert or update on streams for each row execute function note();
  create trigger told after insert on changes for each row ${tell('changes')};
  create trigger told after insert or update on errands for each row ${tell('errands')};
  create trigger told after insert or delete on seats for each row ${tell('seats')};
  create trigger moved after update on seats for each row
    when ((old.offers, old.listener, old.word) is distinct from (new.offers, new.listener, new.word))
    ${tell('seats')};
  create trigger told after update on placements for each row ${tell('seats')};
end $do$`;
