import * as z from 'zod';
import { action } from '../../../../core/item/index.ts';
import { signal } from '../../../../core/signal/index.ts';
import { act, present, show, viewerOf } from '../../items.ts';
import { findSignal } from '../../monitors/names.ts';
import { showOverview } from '../../monitors/overview.ts';
import { readLadder, showFindings, showLadder } from '../../monitors/panel.ts';
import { group, markSeen, newSignals } from '../../monitors/triage.ts';
import { Problem } from '../../problem.ts';
import { route, type Routes } from '../route.ts';
import { actionBody, itemSchema } from './schemas.ts';

const SIGNALS_A_TRIAGE = 500;

const { events } = signal.table;
const name = z.string().min(1).max(200);
const fingerprints = z.array(name).min(1).max(1_000);
const ladder = z.looseObject({ revision: z.number(), actions: z.array(action) }).meta({ id: 'Ladder' });

const grouping = z
  .strictObject({
    fingerprints,
    title: z.string().trim().min(1).max(1_000).optional(),
    description: z.string().max(32_000).optional(),
    add: name.optional().meta({ description: 'The open incident to add them to.' }),
  })
  .refine(({ title, add }) => !title !== !add, 'give either `title` or `add`');

const specs = {
  triage: {
    summary: "What is new since the supervisor's last triage, most severe first. Reading marks nothing",
    answers: { 200: ['`more` did not fit.', z.object({ signals: z.array(itemSchema), more: z.number() })] },
  },
  seen: {
    summary: 'Mark signals as triaged up to the counts that were read. From the owner it marks nothing',
    body: z.strictObject({ seen: z.array(z.object({ id: name, count: z.number().int() })).max(SIGNALS_A_TRIAGE) }),
    answers: { 200: ['How many were marked.', z.object({ marked: z.number() })] },
  },
  one: { summary: 'A signal, by its fingerprint', answers: { 200: ['The signal.', itemSchema] } },
  group: {
    summary: 'Open an incident for some fingerprints, or add them to one',
    body: grouping,
    answers: { 200: ['They were added.', itemSchema], 201: ['The new incident.', itemSchema] },
  },
  findings: { summary: 'Signs that the monitoring needs care', answers: { 200: ['The findings.', z.looseObject({})] } },
  overview: { summary: "The board's page of monitors", answers: { 200: ['All that it shows.', z.looseObject({})] } },
  ladder: { summary: 'The rung of each class, and the allowance of fixes', answers: { 200: ['The ladder.', ladder] } },
  act: { summary: 'Take an action on the ladder', body: actionBody, answers: { 200: ['The ladder.', ladder] } },
} as const;

/** Whoever may open an incident may triage. */
function requireTriager(actor: string): void {
  if (!events['open-incident']!.by.includes(actor))
    throw new Problem(403, 'wrong-actor', `The ${actor} may not triage.`);
}

export const signalRoutes: Routes = (api, hub) => {
  route(api, 'get', '/triage', specs.triage, async (c, { actor }) => {
    requireTriager(actor);
    const { streams, more } = await newSignals(hub, hub.monitoring.ledger, SIGNALS_A_TRIAGE);
    const viewer = await viewerOf(hub, actor, false);
    return c.json({ signals: streams.map((stream) => present(hub, stream, viewer)), more });
  });

  route(api, 'post', '/triage', specs.seen, async (c, { body, actor }) => {
    requireTriager(actor);
    return c.json({ marked: await markSeen(hub, body.seen, actor) });
  });

  route(api, 'post', '/triage/incidents', specs.group, async (c, { body, actor }) => {
    requireTriager(actor);
    const { fingerprints, title, description, add } = body;
    const incident = await group(hub, fingerprints, add ? { add } : { title: title!, description }, actor);
    return c.json(await show(hub, incident, actor), add ? 200 : 201);
  });

  route(api, 'get', '/signals/:fingerprint', specs.one, async (c, { actor }) =>
    c.json(await show(hub, await findSignal(hub, c.req.param('fingerprint')), actor)),
  );

  route(api, 'get', '/findings', specs.findings, (c) => c.json({ findings: showFindings(hub) }));

  route(api, 'get', '/board/monitors', specs.overview, async (c, { actor }) => c.json(await showOverview(hub, actor)));

  route(api, 'get', '/ladder', specs.ladder, async (c, { actor }) => c.json(await showLadder(hub, actor)));

  route(api, 'post', '/ladder/actions/:name', specs.act, async (c, { body, actor }) => {
    const request = { name: c.req.param('name'), actor, body };
    await act(hub, await readLadder(hub), request, async () => (await showLadder(hub, actor)).actions);
    return c.json(await showLadder(hub, actor));
  });
};
