// What an attempt was told, and what it printed.
import { stream } from 'hono/streaming';
import * as z from 'zod';
import type { Hub } from '../../hub.ts';
import { findItem, show } from '../../items.ts';
import { notFound } from '../../problem.ts';
import { route, type Routes } from '../route.ts';
import { flag } from './schemas.ts';

const specs = {
  log: {
    summary: 'The log of an attempt',
    query: z.object({
      offset: z.coerce.number().int().default(0).meta({ description: 'In bytes. Below 0, it counts from the end.' }),
      follow: flag.default(false).meta({ description: 'Go on as the log grows, until the attempt ends.' }),
    }),
    answers: { 200: ['Unless it is followed, `Pawl-Log-Size` gives the offset to ask from next.', 'text/plain'] },
  },
  brief: {
    summary: 'The exact brief of an attempt',
    answers: {
      200: [
        'The brief, and where each part came from.',
        z.object({
          text: z.string(),
          sha256: z.string(),
          sources: z.array(z.object({ kind: z.string(), name: z.string(), sha256: z.string() })),
        }),
      ],
    },
  },
} as const;

async function findAttempt(hub: Hub, { id, attempt }: { id: string; attempt: string }, actor: string): Promise<string> {
  const { attempts } = await show(hub, await findItem(hub, id), actor);
  if (attempts.some((known) => known.id === attempt)) return attempt;
  throw notFound(`${id} has no attempt "${attempt.slice(0, 200)}".`);
}

export const attemptRoutes: Routes = (api, hub) => {
  route(api, 'get', '/items/:id/attempts/:attempt/log', specs.log, async (c, { query: { offset, follow }, actor }) => {
    const attempt = await findAttempt(hub, c.req.param(), actor);
    const hangUp = new AbortController();
    const part = follow ? null : await hub.attempts.readLog(attempt, offset);
    if (part) c.header('Pawl-Log-Size', String(part.size));
    c.header('Content-Type', 'text/plain; charset=utf-8');
    return stream(c, async (output) => {
      output.onAbort(() => hangUp.abort());
      for await (const chunk of part?.bytes ?? hub.attempts.followLog(attempt, offset, hangUp.signal)) {
        if (output.aborted) break;
        await output.write(chunk as Buffer);
      }
    });
  });

  route(api, 'get', '/items/:id/attempts/:attempt/brief', specs.brief, async (c, { actor }) => {
    const attempt = await findAttempt(hub, c.req.param(), actor);
    const brief = await hub.attempts.readBrief(attempt);
    if (!brief) throw notFound(`${attempt} was given no brief.`);
    return c.json(brief);
  });
};
