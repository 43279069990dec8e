import type { Display, Item } from '../../../core/item/index.ts';
import type { WorkSnapshot } from '../../../core/work/index.ts';
import type { Hub } from '../hub.ts';
import { present, viewerOf } from '../items.ts';
import { streamsOf } from './cards.ts';

export interface Relation extends Pick<Item, 'id' | 'title'>, Pick<Display, 'label' | 'tone'> {
  readonly relation: string;
}

/** The items that this one points to, other than its children. */
export async function relationsOf(hub: Hub, { id, parent, links, source }: Item, actor: string): Promise<Relation[]> {
  const viewer = await viewerOf(hub, actor, false);
  const { repeatOf } = source.details;
  const wanted = {
    'Part of': parent === null ? [] : [parent],
    'Depends on': await dependenciesOf(hub, id, parent),
    'From research': source.kind === 'research' && source.ref !== null ? [source.ref] : [],
    Linked: links,
    Repeats: typeof repeatOf === 'string' ? [repeatOf] : [],
    'Repeated by': repeatOf === undefined ? [] : await repeatsOf(hub, id),
  };
  const found = Object.entries(wanted).map(async ([relation, ids]) =>
    (await streamsOf(hub, ids)).map((stream) => {
      const { id, title, display } = present(hub, stream, viewer);
      return { relation, id, title, label: display.label, tone: display.tone };
    }),
  );
  return (await Promise.all(found)).flat();
}

/** Only a parent knows what each of its children waits for. */
async function dependenciesOf(hub: Hub, id: string, parent: string | null): Promise<readonly string[]> {
  const [stream] = await streamsOf(hub, parent === null ? [] : [parent]);
  return (stream?.snapshot as WorkSnapshot | undefined)?.context.children.find((child) => child.id === id)?.after ?? [];
}

/** A record's listing holds the id that it repeats, so a search finds them. */
async function repeatsOf({ store }: Hub, id: string): Promise<string[]> {
  const { streams } = await store.list({ kind: 'incident', q: id, limit: 1_000 });
  return streams
    .filter(({ snapshot }) => (snapshot as WorkSnapshot).context.filing.source.details['repeatOf'] === id)
    .map((stream) => stream.id);
}
