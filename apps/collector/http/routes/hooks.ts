// Where monitors deliver. Each proves itself with its own secret; no other credential counts here.
import * as z from 'zod';
import type { Monitor } from '../../../../adapters/config/index.ts';
import { IntakeError, receive, type Hook } from '../../../../adapters/monitors/index.ts';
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

  /** The sender is not known yet, and is told no path. */
  function hookFor(monitor: Monitor): Hook | null {
    try {
      return hookOf(monitor);
    } catch {
      const message = "This monitor's secret cannot be read. `pawl doctor` says why.";
      tell(monitor.id, message);
      throw new Problem(503, 'secret-unreadable', message);
    }
  }

  route(api, 'post', '/hooks/:monitor', spec, async (c) => {
    const monitor = settings.current().monitors.find(({ id }) => id === c.req.param('monitor'));
    const hook = monitor && hookFor(monitor);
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
      const problem =
        error instanceof IntakeError
          ? new Problem(error.code === 'unauthorized' ? 401 : 400, error.code, error.message)
          : error;
      // No monitor sends again after a 4xx, so only its panel can show that alerts are being lost.
      if (problem instanceof Problem && problem.status < 500)
        tell(monitor.id, `A delivery was refused. ${problem.message}`);
      throw problem;
    }
  });
};
