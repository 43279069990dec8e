// Every seat does this whenever the seats change. The reports have fixed ids, so however many send one, it counts once.
import { coalesce } from '../../../adapters/sql/coalesce.ts';
import { isAgent } from '../../../core/attempt/index.ts';
import { readJson } from '../../runner/files.ts';
import { folderOf } from '../../runner/folder.ts';
import type { Spec } from '../../runner/spec.ts';
import type { Hub } from '../hub.ts';
import { findItem, send } from '../items.ts';
import { liveAttempts } from '../tables/attempts.ts';
import type { Seats } from './index.ts';
import { seatLost } from './spread.ts';

export function mindLosses(hub: Hub): void {
  const { seats, closing, report } = hub;
  if (!seats) return;
  const settle = coalesce(async () => {
    await interruptLost(hub, seats);
    await seats.reclaim((attempt) => windUp(hub, attempt));
  });
  // If the database is away, this is called again when it is back.
  const look = (): void => void settle().catch((error) => closing.aborted || report(error, 'looking for lost seats'));
  seats.onChange(look);
  look();
}

async function interruptLost(hub: Hub, seats: Seats): Promise<void> {
  for (const { item, attempt } of await liveAttempts(hub)) {
    if (!(await seats.abandon(attempt))) continue;
    // Its runner may yet report that it was interrupted, and that is no repeat of this.
    await send(hub, await findItem(hub, item), seatLost(attempt), { actor: 'system', eventId: `${attempt}:lost` });
  }
}

/** This seat was taken for lost, so the attempt's slot is another's by now. A deploy is safer finished than cut off. */
async function windUp({ settings, attempts }: Hub, attempt: string): Promise<void> {
  const order = readJson<Spec>(folderOf(settings.current().home, attempt).spec)?.order;
  if (!order) return;
  if (isAgent(order.role)) await attempts.stop({ attempt });
  attempts.watch({ item: order.item, attempt, claimed: false });
}
