import type { News } from '../../core/engine/store.ts';
import type { Tables } from './schema.ts';
import { toStream } from './store.ts';
import { coalesce } from './coalesce.ts';
import type { Ask } from './seats-schema.ts';

type Row = Tables['streams'] & Omit<Tables['history'], 'stream'> & { number: number; before: string | null };

export interface Reader {
  readonly heard: () => number;
  /** Starts from the present. */
  follow(hear: (news: News) => void): Promise<void>;
  catchUp(): Promise<void>;
}

const PAGE = 200;
// The lateral joins keep it on the indexes, with statistics or without.
const SINCE = `
  with news as (
    (select * from changes where number > $1 order by number limit ${PAGE})
    union all
    (select number, touched.id, machine, touched.revision, null, snapshot, "dueAt" from touched
     cross join lateral (select * from streams where id = touched.id and revision = touched.revision limit 1) as stream
     where number > $1 order by number limit ${PAGE})
  )
  select news.*, "eventId", event, "from", "to" from news
  cross join lateral (select * from history where stream = id and revision = news.revision limit 1) as entry
  order by number limit ${PAGE}`;

/**
 * It reads on from the last change that it heard, so an outage delays the news but loses none. Changes are not kept for
 * a seat that is lost: of those, it hears each stream's last, with nothing before it.
 */
export function readNews(ask: Ask): Reader {
  let heard = 0;
  let hear: ((news: News) => void) | undefined;

  async function read(): Promise<void> {
    if (!hear) return;
    const rows = await ask<Row>(SINCE, heard);
    for (const row of rows) {
      heard = row.number;
      hear(toNews(row));
    }
    if (rows.length === PAGE) await read();
  }

  return {
    heard: () => heard,
    async follow(listener) {
      heard = (await ask<{ last: number | null }>('select max(number) as last from changes'))[0]!.last ?? 0;
      hear = listener;
    },
    // The next beat reads again, and it is the one to report an outage.
    catchUp: coalesce(() => read().catch(() => {})),
  };
}

function toNews(row: Row): News {
  const { revision, eventId, from, to, dueAt } = row;
  const entry = { revision, eventId, from, to, event: JSON.parse(row.event) as News['entry']['event'] };
  return { stream: toStream(row), entry, dueAt, before: JSON.parse(row.before ?? 'null') as News['before'] };
}
