// The attempt protocol, for any table that has attempts.
import { liveAttempt, type Attempts, type Order, type Report } from '../../../core/attempt/index.ts';
import type { Handler } from '../../../core/engine/index.ts';
import { failedReport, failure } from '../../runner/ending.ts';
import type { Live } from '../attempts/index.ts';
import type { Edges, Hub } from '../hub.ts';
import { withRepair } from '../seats/repairs.ts';
import { readDesk } from './desk.ts';

/** `R` is the reports of the roles that the table launches, which are the only ones that can come back to it. */
export interface AttemptHandlers<R> {
  readonly launch: Handler<Order, R>;
  readonly stop: Handler<{ attempt: string }, never>;
  readonly inspect: Handler<Live, R>;
  readonly tidy: Handler<{ item: string; attempts: string[] }, never>;
}

/** A workspace stays while it is in use or cannot be committed, and nothing else would come back for it. */
export const patiently = { retries: Infinity };

export function attemptHandlers<R extends Report>(edges: Edges): AttemptHandlers<R> {
  const { attempts, releases } = edges;
  const handlers: AttemptHandlers<Report> = {
    launch: {
      async run(order) {
        const refusal = await attempts.launch(await withRepair(edges, order));
        if (!refusal) attempts.watch({ item: order.item, attempt: order.attempt, claimed: false });
        return refusal;
      },
      // Should a runner have started after all, the table takes only the first of its claim and this.
      giveUp: ({ attempt }, { message }) => failedReport(attempt, failure('admission-failed', message)),
    },
    stop: { run: (which) => attempts.stop(which), retries: 10 },
    // If the look fails, the attempt's deadline orders another.
    inspect: { run: (live) => attempts.inspect(live) },
    tidy: { run: (which, { signal }) => releases.tidy(which, signal), ...patiently },
  };
  return handlers as AttemptHandlers<R>;
}

/** Each holds a slot or the lane, so the desk knows them. */
export async function liveAttempts(hub: Hub): Promise<Live[]> {
  const { seated, lane } = (await readDesk(hub)).snapshot.context;
  const found: Live[] = [];
  for (const { item } of lane ? [...seated, lane] : seated) {
    const stream = (await hub.store.load(item))?.stream;
    const live = stream && liveAttempt(stream.snapshot.context as Attempts);
    if (live) found.push({ item, attempt: live.id, claimed: live.claimedAt !== null });
  }
  return found;
}

/** Takes up the attempts that an earlier collector left running. */
export async function adoptAttempts(hub: Hub): Promise<void> {
  for (const live of await liveAttempts(hub)) hub.attempts.watch(live);
}
