// What the board reads, beyond the routes that every client has.
import * as z from 'zod';
import type { Item } from '../../../core/item/index.ts';
import { route, type Api, type Routes } from '../http/route.ts';
import type { Hub } from '../hub.ts';
import { findItem, present, show, viewerOf } from '../items.ts';
import { carded, keepCards, pagesOf, streamsOf } from './cards.ts';
import { deskSummary } from './desk.ts';
import { boardFiles } from './files.ts';
import { byUrgency, groupings, type Board, type Card, type Facets } from './groups.ts';
import { pathOf } from './path.ts';
import { relationsOf } from './relations.ts';

const FIRST = 30;
const MORE = 100;
const MOST = 1_000;

const word = z.string().max(200).optional();
const view = z.object({
  by: z.enum(['need', 'stage', 'urgency']).default('need'),
  q: word,
  kind: word,
  priority: word,
  type: word,
  more: z
    .string()
    .max(1_000)
    .default('')
    .meta({ description: `Ids of groups, with commas. Each adds ${MORE} items to its group.` }),
});

const answers = { 200: ['Made for the board. Its shape may change.', z.looseObject({})] } as const;

export function openBoard(hub: Hub): Record<'openRoutes' | 'guardedRoutes', Routes> {
  const cards = keepCards(hub);
  let warming: Promise<unknown> | undefined;
  return {
    openRoutes(api) {
      // The cards are read while the first browser loads the page. If that fails, its own request says why.
      api.get('/', (_, next) => {
        warming ??= cards().catch(() => {});
        return next();
      });
      boardFiles(api, hub);
    },
    guardedRoutes: (api) => boardRoutes(api, hub, cards),
  };
}

function boardRoutes(api: Api, hub: Hub, cards: () => Promise<Cards>): void {
  route(api, 'get', '/board', { summary: 'Open work, in groups', query: view, answers }, async (c, { query, actor }) =>
    c.json(await boardOf(hub, await cards(), query, actor)),
  );
  route(api, 'get', '/board/desk', { summary: 'What concerns every item', answers }, async (c, { actor }) =>
    c.json(await deskSummary(hub, (await cards()).values(), actor)),
  );
  route(
    api,
    'get',
    '/board/items/:id/path',
    { summary: 'The steps of an item, and their diagram', answers },
    async (c) => c.json(await pathOf(hub, await findItem(hub, c.req.param('id')))),
  );
  route(api, 'get', '/board/items/:id/relations', { summary: 'Related items', answers }, async (c, { actor }) => {
    const item = await show(hub, await findItem(hub, c.req.param('id')), actor);
    return c.json({ relations: await relationsOf(hub, item, actor) });
  });
}

type Cards = ReadonlyMap<string, Card>;
type View = z.infer<typeof view>;

async function boardOf(hub: Hub, cards: Cards, query: View, actor: string): Promise<Board> {
  const all = [...cards.values()];
  const shown = all.filter(await filterOf(hub, cards, query)).sort(byUrgency);
  const viewer = await viewerOf(hub, actor, false);
  const { groups, of } = groupings[query.by];

  const filled = groups.map(async (group) => {
    const members = shown.filter((card) => of(card) === group.id);
    const limit = Math.min(MOST, FIRST + MORE * query.more.split(',').filter((id) => id === group.id).length);
    const streams = await streamsOf(
      hub,
      members.slice(0, limit).map(({ id }) => id),
    );
    const items = inLineOrder(streams.map((stream) => present(hub, stream, viewer)));
    return { ...group, total: members.length, items, expandable: limit < MOST };
  });
  const values = (name: keyof Facets): string[] =>
    [...new Set(all.map((card) => card[name]))].filter((value) => value !== null).sort();
  return {
    groups: await Promise.all(filled),
    facets: { kind: values('kind'), priority: values('priority'), type: values('type') },
  };
}

/** A child is folded under its parent and a signal left out, unless it needs a person or is being looked for. */
async function filterOf(hub: Hub, cards: Cards, { q, ...query }: View): Promise<(card: Card) => boolean> {
  const facets = (['kind', 'priority', 'type'] as const).filter((name) => query[name]);
  if (!q && facets.length === 0)
    return ({ need, kind, parent }) => need === 'attention' || (kind !== 'signal' && !cards.has(parent ?? ''));

  const found = new Set<string>();
  for (const scope of q ? carded : []) {
    for await (const page of pagesOf(hub, { q, ...scope })) for (const { id } of page) found.add(id);
  }
  return (card) => (!q || found.has(card.id)) && facets.every((name) => card[name] === query[name]);
}

/** Those that are in line swap places until they are in its order. The rest stay where they are. */
function inLineOrder(items: readonly Item[]): Item[] {
  const line = items
    .filter(({ display }) => display.place !== null)
    .sort((a, b) => a.display.place! - b.display.place!);
  return items.map((item) => (item.display.place === null ? item : line.shift()!));
}
