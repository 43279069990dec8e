// A backup or a restore needs no collector on its own home, so it comes among the seats as a visitor.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isPostgres, layoutOf, type Config } from '../../../adapters/config/index.ts';
import { messageOf } from '../../runner/ending.ts';
import { readJson } from '../../runner/files.ts';
import { folderOf } from '../../runner/folder.ts';
import { askOthers, PATIENCE_MS } from '../seats/errands.ts';
import { seatName, type Seats } from '../seats/index.ts';
import { swapKeys } from '../seats/keys.ts';
import { writeKept } from './attempts.ts';
import { names, type Gap } from './format.ts';

const ASKED_AT_ONCE = 500;

async function visit<T>({ store, seatTimeout }: Config, work: (seats: Seats) => Promise<T>): Promise<T> {
  const { joinSeats } = await import('../../../adapters/sql/seats.ts');
  const visitor = { name: `visitor-${randomUUID()}`, lostAfterMs: seatTimeout, offers: () => null, onError() {} };
  const seats = await joinSeats(store, visitor);
  return work(seats).finally(() => seats.close());
}

/** Only this home bars their launch, so no other seat may be given them. */
export async function keepFromSeats(config: Config, attempts: readonly string[]): Promise<void> {
  if (isPostgres(config.store)) await visit(config, async (seats) => seats.own(await seatName(config.home), attempts));
}

/** Adds their attempts and keys to a backup. A seat that has gone for good must not put an end to backups. */
export async function copyFromSeats(config: Config, backup: string): Promise<Gap[]> {
  if (!isPostgres(config.store)) return [];
  return visit(config, async (seats) => {
    await swapKeys(seats, join(backup, names.keys));
    const own = readJson<string>(layoutOf(config.home).seat);
    const others = (await seats.placements()).filter(({ seat }) => seat !== own);
    return (await Promise.all(others.map(({ seat, attempts }) => copyFrom(seats, seat, attempts, backup)))).flat();
  });
}

async function copyFrom(seats: Seats, seat: string, attempts: readonly string[], backup: string): Promise<Gap[]> {
  // A home that was restored has copies of other seats' attempts.
  const left = attempts.filter((attempt) => !existsSync(folderOf(backup, attempt).report));
  while (left.length > 0) {
    const page = await askOthers(seats)(
      seat,
      'kept',
      left.slice(0, ASKED_AT_ONCE),
      AbortSignal.timeout(PATIENCE_MS),
    ).catch(messageOf);
    if (typeof page === 'string') return [{ seat, attempts: left.length, why: page }];
    for (const kept of page) await writeKept(backup, left.shift()!, kept);
  }
  return [];
}
