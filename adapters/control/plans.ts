// The `plans` panel: the runs of other control APIs, which are read and never changed.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { oneLine } from '../../core/untrusted.ts';
import { controlClient, type ControlOptions } from './client.ts';
import type { Calls } from './connection.ts';
import { ControlError } from './errors.ts';

const pageSize = 1_000;
const maxPages = 100;

export interface Harness extends ControlOptions {
  readonly id: string;
}

export interface PlanRun {
  readonly runId: string;
  /** The owner that the run names, or else the harness that holds it. */
  readonly owner: string;
  readonly state: string;
  readonly title: string;
}

export interface HarnessPlans {
  readonly harness: string;
  readonly runs: readonly PlanRun[];
  /** When `runs` was read; null if it never has been, in which case an empty list says nothing. */
  readonly updatedAt: number | null;
  /** True unless the latest poll succeeded. */
  readonly stale: boolean;
  /** Why the latest poll failed. It holds no token and no path. */
  readonly error: string | null;
}

export interface PlansOptions {
  /** The pause between one harness's polls. The default is 5 s. */
  readonly intervalMs?: number;
  /** Called when the runs, the staleness or the error of a harness has changed. */
  readonly onChange?: () => void;
}

export interface PlansPoller {
  snapshot(): readonly HarnessPlans[];
  close(): Promise<void>;
}

/** Polls each harness on its own, starting now, so that a slow one holds up no other. */
export function pollPlans(harnesses: readonly Harness[], options: PlansOptions = {}): PlansPoller {
  const watches = harnesses.map((harness) => watch(harness, options));
  return {
    snapshot: () => watches.map(({ latest }) => latest()),
    async close() {
      await Promise.all(watches.map(({ close }) => close()));
    },
  };
}

function watch(
  { id, ...address }: Harness,
  { intervalMs = 5_000, onChange }: PlansOptions,
): { latest: () => HarnessPlans; close: () => Promise<void> } {
  const client = controlClient({ timeoutMs: 10_000, ...address });
  let latest: HarnessPlans = { harness: id, runs: [], updatedAt: null, stale: true, error: null };
  let timer: NodeJS.Timeout | undefined;
  let closed = false;

  async function poll(): Promise<void> {
    const before = latest;
    const next = await client
      .poll((connection) => readRuns(connection, id))
      .then(
        (runs) => ({ ...before, runs, updatedAt: Date.now(), stale: false, error: null }),
        (error: unknown) => ({ ...before, stale: true, error: explain(error) }),
      );
    if (closed) return;
    latest = next;
    timer = setTimeout(() => void poll(), intervalMs).unref();
    if (!isDeepStrictEqual({ ...next, updatedAt: 0 }, { ...before, updatedAt: 0 })) onChange?.();
  }

  void poll();
  return {
    latest: () => latest,
    close() {
      closed = true;
      clearTimeout(timer);
      return client.close();
    },
  };
}

const label = z.string().transform((text) => oneLine(text.slice(0, 1_000)));

const page = z.object({
  items: z.array(z.object({ id: label, state: label, title: label.catch(''), owner: label.nullable().catch(null) })),
  next: z.union([z.string(), z.number()]).nullish(),
});

async function readRuns(connection: Calls, harness: string): Promise<PlanRun[]> {
  const runs = new Map<string, PlanRun>();
  let after = '';
  for (let count = 0; count < maxPages; count++) {
    const parsed = page.safeParse(await connection.get(`/items?kind=run&limit=${pageSize}${after}`));
    if (!parsed.success) throw new ControlError('malformed', 'The answer is not a list of runs.');
    const { items, next = null } = parsed.data;
    for (const { id, owner, state, title } of items) runs.set(id, { runId: id, owner: owner ?? harness, state, title });
    if (next === null) return [...runs.values()];
    after = `&after=${encodeURIComponent(next)}`;
  }
  throw new ControlError('malformed', `The list of runs has not ended after ${maxPages} pages.`);
}

/** The other side's own words are left out: there is no telling which of its secrets they hold. */
function explain(error: unknown): string {
  if (!(error instanceof ControlError) || error.failure === 'unresolved') return 'Its port or token cannot be read.';
  return error.failure === 'refused' ? `It answered ${error.status}.` : error.message;
}
