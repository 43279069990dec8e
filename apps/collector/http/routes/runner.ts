// A runner's two requests. It repeats each until it is answered, so each has an id by which the repeat is known.
import * as z from 'zod';
import { attemptEvents, liveAttempt, reports, type Attempts, type Report } from '../../../../core/attempt/index.ts';
import { reportId } from '../../attempts/index.ts';
import { findItem, send } from '../../items.ts';
import { invalid, Problem, refused } from '../../problem.ts';
import { route, type Routes } from '../route.ts';

/** The longest valid result, with every character escaped. */
const MAX_REPORT_BYTES = 24 * 1024 * 1024;

const [first, ...others] = Object.entries(reports).map(([type, schema]) => schema.extend({ type: z.literal(type) }));
const answers = { 200: ['Accepted, now or before.', z.object({ revision: z.number() })] } as const;

const specs = {
  claim: {
    summary: 'For a runner: ask to start its attempt',
    body: attemptEvents.claim.schema.omit({ attempt: true }),
    answers,
  },
  report: {
    summary: 'For a runner: say how its attempt ended',
    body: z.discriminatedUnion('type', [first!, ...others]) as z.ZodType as z.ZodType<Report>,
    maxBytes: MAX_REPORT_BYTES,
    answers,
  },
};

export const runnerRoutes: Routes = (api, hub) => {
  api.post('/attempts/:id/*', (c, next) => {
    if (c.get('caller').holder?.attempt === c.req.param('id')) return next();
    throw new Problem(403, 'wrong-actor', 'Only the runner of this attempt may claim it or report on it.');
  });

  route(api, 'post', '/attempts/:id/claim', specs.claim, async (c, { body, actor }) => {
    const { item, attempt } = c.get('caller').holder!;
    const claim = { type: 'claim', attempt, ...body };
    const sent = await send(hub, await findItem(hub, item), claim, {
      actor,
      eventId: `${attempt}:claim:${body.runner}`,
    });
    if (!sent.ok) throw refused(sent);
    // The answer to its first try was lost, and the attempt has been called off since.
    if (liveAttempt(sent.stream.snapshot.context as Attempts)?.id !== attempt) {
      throw new Problem(409, 'aboutLiveAttempt', 'That attempt is no longer under way.');
    }
    hub.attempts.watch({ item, attempt, claimed: true });
    return c.json({ revision: sent.stream.revision });
  });

  route(api, 'post', '/attempts/:id/report', specs.report, async (c, { body, actor }) => {
    const { item, attempt } = c.get('caller').holder!;
    if (body.attempt !== attempt) throw invalid([{ field: 'attempt', message: `must be ${attempt}` }]);
    const sent = await send(hub, await findItem(hub, item), body, { actor, eventId: reportId(body) });
    if (!sent.ok) throw refused(sent);
    return c.json({ revision: sent.stream.revision });
  });
};
