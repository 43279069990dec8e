import type { Context } from 'hono';
import * as z from 'zod';
import { optionsOf, plan, resolveSelection, resolveType } from '../../../../adapters/config/index.ts';
import { BRIEF_GAP, priorities } from '../../../../core/work/index.ts';
import { awaitLaunch, file, fileRun, type Filed } from '../../filing.ts';
import type { Hub } from '../../hub.ts';
import { actOnItem, show } from '../../items.ts';
import { Problem } from '../../problem.ts';
import { route, type Api, type Env, type Routes } from '../route.ts';
import { actionBody, itemSchema } from './schemas.ts';

const words = {
  requestId: z.string().min(1).max(200).meta({ description: 'The same id files the same item, once.' }),
  title: z.string().trim().min(1, 'is blank').max(1_000),
  description: z.string().default(''),
  priority: z.enum(priorities).default('P2'),
};

const name = z.string().max(200);
const choice = name.nullish().transform((chosen) => chosen ?? undefined);

const incident = z.strictObject({
  ...words,
  type: name,
  cli: choice,
  model: choice,
  effort: choice,
  account: choice,
  unsafe: z.boolean().default(false),
});

const intent = z.strictObject({
  ...words,
  acceptance: z.array(z.string().trim().min(1)).max(100).default([]),
  idea: z.boolean().default(false).meta({ description: 'File it as an idea, to be refined into a plan.' }),
});

const launch = z.object({ state: z.enum(['running', 'queued', 'withdrawn']), dispatchId: z.string().nullable() });

const names = z.array(z.string());
const options = z.looseObject({
  clis: z.array(
    z.looseObject({
      id: z.string(),
      models: z.array(z.object({ id: z.string(), efforts: names })),
      accounts: names,
      permissions: names,
    }),
  ),
  types: z.array(z.looseObject({ id: z.string(), label: z.string() })),
});

function launchAnswers(key: string): Record<number, [string, z.ZodType]> {
  const filed = z.object({ [key]: itemSchema, launch });
  return {
    201: ['Filed, and its agent has been admitted.', filed],
    202: ['Filed, and waiting its turn.', filed],
    200: ['It had been filed by this request already.', filed],
  };
}

/** The item is on record whatever becomes of its launch, so even the error carries it. */
async function answerLaunch(c: Context<Env>, hub: Hub, key: string, filed: Filed): Promise<Response> {
  const { stream, launch: outcome } = await awaitLaunch(hub, filed.stream.id);
  const item = await show(hub, stream, c.get('caller').actor);
  if (outcome.state === 'refused') {
    const code = item.gaps.some((gap) => gap.name === BRIEF_GAP) ? 'brief-unreadable' : outcome.code;
    throw new Problem(503, code, `${item.id} is filed, but did not start. ${item.display.explanation}`, {
      [key]: item,
    });
  }
  return c.json({ [key]: item, launch: outcome }, filed.repeat ? 200 : outcome.state === 'running' ? 201 : 202);
}

function incidentRoutes(api: Api, hub: Hub): void {
  const choosing = { summary: 'What a filing may choose', answers: { 200: ['Names only.', options] } } as const;
  route(api, 'get', '/incidents/options', choosing, (c) => c.json(optionsOf(hub.settings.fresh())));

  const filing = { summary: 'File an incident, and start on it', body: incident, answers: launchAnswers('incident') };
  route(api, 'post', '/incidents', filing, async (c, { body, actor }) => {
    if (body.unsafe && actor !== 'owner')
      throw new Problem(403, 'wrong-actor', 'Only the owner may ask for unsafe mode.');
    const { title, description, priority } = body;
    const filed = await file(hub, {
      kind: 'incident',
      actor,
      body,
      complete: (config) => ({
        title,
        description,
        priority,
        type: resolveType(config, body.type),
        selection: resolveSelection(config, body),
      }),
    });
    return answerLaunch(c, hub, 'incident', filed);
  });

  const dispatching = {
    summary: 'Dispatch an incident that is still `filed`',
    body: actionBody,
    answers: { 200: ['The incident.', itemSchema] },
  } as const;
  route(api, 'post', '/incidents/:id/dispatch', dispatching, async (c, { body, actor }) =>
    c.json(await actOnItem(hub, c.req.param('id'), { name: 'dispatch', actor, body })),
  );
}

function plannedRoutes(api: Api, hub: Hub): void {
  const filedIntent = z.object({ intent: itemSchema, repeat: z.boolean() });
  const planning = {
    summary: 'File an intent or an idea. Nothing starts',
    body: intent,
    answers: { 201: ['Filed.', filedIntent], 200: ['It had been filed by this request already.', filedIntent] },
  } as const;
  route(api, 'post', '/intents', planning, async (c, { body, actor }) => {
    const { requestId: _requestId, idea: _idea, ...given } = body;
    const { stream, repeat } = await file(hub, { kind: 'intent', actor, body, complete: () => given });
    return c.json({ intent: await show(hub, stream, actor), repeat }, repeat ? 200 : 201);
  });

  const asking = {
    summary: 'File a question for a read-only researcher',
    body: z.strictObject(words),
    answers: launchAnswers('research'),
  };
  route(api, 'post', '/research', asking, async (c, { body, actor }) => {
    const { requestId: _requestId, ...given } = body;
    return answerLaunch(c, hub, 'research', await file(hub, { kind: 'research', actor, body, complete: () => given }));
  });
}

function runRoute(api: Api, hub: Hub): void {
  const filed = z.object({ run: itemSchema });
  const submitting = {
    summary: 'Start a supervised run. It goes on without the caller',
    body: plan.extend({ requestId: words.requestId }),
    answers: { 201: ['Submitted.', filed], 200: ['It had been submitted by this request already.', filed] },
  } as const;
  route(api, 'post', '/runs', submitting, async (c, { body, actor }) => {
    const { stream, repeat } = await fileRun(hub, actor, body);
    return c.json({ run: await show(hub, stream, actor) }, repeat ? 200 : 201);
  });
}

export const filingRoutes: Routes = (api, hub) => {
  incidentRoutes(api, hub);
  plannedRoutes(api, hub);
  runRoute(api, hub);
};
