import * as z from 'zod';
import { suggest } from '../../../../adapters/config/index.ts';
import { actOnItem, findItem, present, show, viewerOf } from '../../items.ts';
import { invalid } from '../../problem.ts';
import { route, type Routes } from '../route.ts';
import { actionBody, flag, itemSchema } from './schemas.ts';

const word = z.string().max(200);
const upTo = (most: number): z.ZodNumber => z.coerce.number<number>().int().min(1).max(most);

const filters = z.object({
  kind: word.optional(),
  state: word.optional(),
  attention: flag.optional(),
  open: flag.optional(),
  archived: flag.optional(),
  parent: word.optional(),
  prefix: word.optional().meta({ description: 'The start of an id.' }),
  q: z.string().max(1_000).optional().meta({ description: 'Words that must all occur.' }),
  limit: upTo(1_000).default(100),
  after: z
    .string()
    .regex(/^\d{1,15}$/, 'must be the `next` of an earlier page')
    .optional(),
});

const entry = z.object({
  revision: z.number(),
  eventId: z.string().nullable(),
  event: z.looseObject({ type: z.string(), actor: z.string(), at: z.number() }),
  from: z.string(),
  to: z.string(),
});

const specs = {
  list: {
    summary: 'List items, newest first',
    query: filters,
    answers: { 200: ['One page.', z.object({ items: z.array(itemSchema), next: z.string().nullable() })] },
  },
  one: { summary: 'One item', answers: { 200: ['The item, with its detail.', itemSchema] } },
  history: {
    summary: 'Every event that an item accepted, oldest first',
    query: z.object({ after: z.coerce.number().int().nonnegative().default(0), limit: upTo(10_000).default(10_000) }),
    answers: { 200: ['One page.', z.object({ history: z.array(entry), next: z.number().nullable() })] },
  },
  diff: { summary: 'The change of an item', answers: { 200: ['A patch; empty if there is no change.', 'text/plain'] } },
  act: {
    summary: 'Take an action. The item lists those on offer, each with the schema of its input',
    body: actionBody,
    answers: { 200: ['The item, just after the action.', itemSchema] },
  },
} as const;

const kinds = ['incident', 'intent', 'research', 'run', 'question', 'signal'];

/** An empty page for a mistyped filter would read as "nothing needs you". */
function requireKnown(field: string, given: string | undefined, valid: readonly string[]): void {
  if (given && !valid.includes(given)) throw invalid([{ field, message: `is unknown. ${suggest(given, valid)}` }]);
}

export const itemRoutes: Routes = (api, hub) => {
  const listed = [...hub.tables.values()].filter(({ view }) => view);
  const states = [...new Set(listed.flatMap(({ hosted }) => Object.keys(hosted.machine.table.states)))];

  route(api, 'get', '/items', specs.list, async (c, { query: { prefix, ...query }, actor }) => {
    requireKnown('kind', query.kind, kinds);
    requireKnown('state', query.state, states);
    const { streams, next } = await hub.store.list({ ...query, idPrefix: prefix });
    const viewer = await viewerOf(hub, actor, false);
    return c.json({ items: streams.map((stream) => present(hub, stream, viewer)), next });
  });

  route(api, 'get', '/items/:id', specs.one, async (c, { actor }) =>
    c.json(await show(hub, await findItem(hub, c.req.param('id')), actor)),
  );

  route(api, 'get', '/items/:id/history', specs.history, async (c, { query }) => {
    const { id, revision } = await findItem(hub, c.req.param('id'));
    const history = await hub.store.history(id, query);
    const last = history.at(-1)?.revision ?? revision;
    return c.json({ history, next: last < revision ? last : null });
  });

  route(api, 'get', '/items/:id/diff', specs.diff, async (c, { actor }) => {
    const change = (await show(hub, await findItem(hub, c.req.param('id')), actor)).detail?.change;
    if (!change) return c.text('');
    const { patch, truncated } = await hub.releases.diff(change, c.req.raw.signal);
    return c.text(truncated ? `${patch}\\ The rest of this patch is left out: it is too long.\n` : patch);
  });

  route(api, 'post', '/items/:id/actions/:name', specs.act, async (c, { body, actor }) =>
    c.json(await actOnItem(hub, c.req.param('id'), { name: c.req.param('name'), actor, body })),
  );
};
