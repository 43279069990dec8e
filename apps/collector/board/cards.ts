// A card for each open item. The store lists by age alone, which would bury an old P0 under a thousand newer records.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Query, Stream } from '../../../core/engine/index.ts';
import type { Hub } from '../hub.ts';
import { present, viewerOf } from '../items.ts';
import { cardOf, type Card } from './groups.ts';

/** Between them, these list every item that has a card. */
export const carded = [
  { open: true, archived: false },
  { attention: true, archived: true },
] as const;

/** SQLite answers without yielding, so other requests are given a turn between pages. */
export async function* pagesOf({ store }: Hub, query: Omit<Query, 'limit'>): AsyncGenerator<readonly Stream[]> {
  let after: string | undefined;
  do {
    const { streams, next } = await store.list({ ...query, limit: 250, after });
    yield streams;
    after = next ?? undefined;
    if (next !== null) await nextTurn();
  } while (after !== undefined);
}

/** The first call reads every open item. Later ones read only what has changed since. */
export function keepCards(hub: Hub): () => Promise<ReadonlyMap<string, Card>> {
  const cards = new Map<string, Card>();
  const changed = new Set<string>();
  let filled = false;
  let turn: Promise<unknown> = Promise.resolve();

  async function note(streams: readonly Stream[]): Promise<void> {
    const viewer = await viewerOf(hub, 'owner', false);
    for (const stream of streams) {
      const { open, archived, attention } = hub.tables.get(stream.machine)!.hosted.listing!(stream.snapshot);
      if (attention || (open && !archived)) cards.set(stream.id, cardOf(present(hub, stream, viewer)));
      else cards.delete(stream.id);
    }
  }

  async function catchUp(): Promise<ReadonlyMap<string, Card>> {
    if (!filled) {
      hub.feed.subscribe((notice) => notice.type === 'item' && changed.add(notice.id));
      for (const query of carded) {
        for await (const page of pagesOf(hub, query)) await note(page);
      }
      filled = true;
    }
    const ids = [...changed];
    changed.clear();
    try {
      await note(await streamsOf(hub, ids));
    } catch (error) {
      for (const id of ids) changed.add(id);
      throw error;
    }
    return cards;
  }

  // One at a time, so that an earlier reading never overwrites a later one.
  return () => (turn = turn.then(catchUp, catchUp)) as ReturnType<typeof catchUp>;
}

export async function streamsOf({ store }: Hub, ids: readonly string[]): Promise<Stream[]> {
  const found = await Promise.all(ids.map((id) => store.load(id)));
  return found.flatMap((stored) => stored?.stream ?? []);
}
