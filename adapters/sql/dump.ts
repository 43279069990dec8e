import type { Listing, Store, Whole } from '../../core/engine/store.ts';
import { statement } from './statement.ts';
import type { Driver } from './store.ts';

type ListingRow = Omit<Listing, 'open' | 'attention' | 'archived'> & Record<'open' | 'attention' | 'archived', number>;

/** Every stream as it stood at one moment, in the order of the lists. The store goes on seeing only that moment. */
export async function* dump(driver: Driver, store: Store): AsyncGenerator<Whole> {
  const { db } = driver.dialect;
  const streams = statement(() =>
    db
      .selectFrom('streams')
      .leftJoin('listings', 'listings.id', 'streams.id')
      .select(['streams.id', 'dueAt'])
      .orderBy('position'),
  );
  const listing = statement<string, ListingRow>((at) =>
    db
      .selectFrom('listings')
      .innerJoin('texts', 'texts.position', 'listings.position')
      .select(['kind', 'open', 'attention', 'archived', 'parent', 'createdAt', 'text'])
      .where((where) => where.and({ id: at((id) => id) })),
  );

  await driver.freeze();
  for (const { id, dueAt } of await driver.read(streams, undefined)) {
    const { stream, outbox } = (await store.load(id))!;
    const history = await store.history(id, { after: 0, limit: stream.revision });
    const [row] = await driver.read(listing, id);
    const listed = row && { ...row, open: !!row.open, attention: !!row.attention, archived: !!row.archived };
    yield { stream, outbox, history, dueAt, listing: listed ?? null };
  }
}
