// Where monitors deliver. Each proves itself with its own secret; no other credential counts here.
import * as z from 'zod';
import { IntakeError, receive } from '../../../../adapters/monitors/index.ts';
import { hookOf } from '../../monitors/source.ts';
import { notFound, Problem } from '../../problem.ts';
import { route, type Routes } from '../route.ts';

const MIB = 1024 * 1024;
const MAX_DELIVERY_BYTES = 16 * MIB;
const MAX_BYTES_IN_HAND = 64 * MIB;

const spec = {
  summary: "Deliver what a monitor has found, with that monitor's secret or signature",
  open: true,
  answers: {
    200: ['It is on disk. `stored` leaves out resends and resolved alerts.', z.object({ stored: z.number() })],
  },
} as const;

export const hookRoutes: Routes = (api, { settings, monitoring: { intake, tell } }) => {
  let inHand = 0;

  async function withBody<T>(request: Request, use: (body: Uint8Array) => Promise<T>): Promise<T> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    try {
      for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
        size += chunk.length;
        inHand += chunk.length;
        if (size > MAX_DELIVERY_BYTES) throw new Problem(413, 'too-large', 'A delivery is at most 16 MiB.');
        // Alertmanager sends again after a 5xx, and never after a 429.
        if (inHand > MAX_BYTES_IN_HAND)
          throw new Problem(503, 'intake-busy', 'Too much is being stored. Send it again.');
        chunks.push(chunk);
      }
      return await use(Buffer.concat(chunks.splice(0)));
    } finally {
      inHand -= size;
    }
  }

  route(api, 'post', '/hooks/:monitor', spec, async (c) => {
    const monitor = settings.current().monitors.find(({ id }) => id === c.req.param('monitor'));
    const hook = monitor && hookOf(monitor);
    if (!hook) throw notFound('No monitor of that name takes deliveries.');
    try {
      return await withBody(c.req.raw, async (body) => {
        const reading = receive(hook, { header: (name) => c.req.header(name), body, now: Date.now() });
        const stored = await intake.take(monitor, reading);
        await intake.beat(monitor);
        tell(
          monitor.id,
          reading.dropped ? `It left ${reading.dropped} alerts out of a delivery. Raise its max_alerts.` : null,
        );
        return c.json({ stored });
      });
    } catch (error) {
      if (!(error instanceof IntakeError)) throw error;
      if (error.code === 'unauthorized') throw new Problem(401, error.code, error.message);
      tell(monitor.id, error);
      throw new Problem(400, error.code, error.message);
    }
  });
};
