// What only other seats have. A backup needs no collector on its own home, so it asks them as a visitor.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isPostgres, layoutOf, type Config } from '../../../adapters/config/index.ts';
import { messageOf } from '../../runner/ending.ts';
import { readJson } from '../../runner/files.ts';
import { folderOf } from '../../runner/folder.ts';
import { askOthers, PATIENCE_MS } from '../seats/errands.ts';
import type { Seats } from '../seats/index.ts';
import { swapKeys } from '../seats/keys.ts';
import { writeKept } from './attempts.ts';
import { names, type Gap } from './format.ts';

const ASKED_AT_ONCE = 500;

/** Adds their attempts and keys to a backup. A seat that has gone for good must not put an end to backups. */
export async function copyFromSeats({ home, store, seatTimeout }: Config, backup: string): Promise<Gap[]> {
  if (!isPostgres(store)) return [];
  const { joinSeats } = await import('../../../adapters/sql/seats.ts');
  const visitor = { name: `backup-${randomUUID()}`, lostAfterMs: seatTimeout, offers: () => null, onError() {} };
  const seats = await joinSeats(store, visitor);
  try {
    await swapKeys(seats, join(backup, names.keys));
    const own = readJson<string>(layoutOf(home).seat);
    const others = (await seats.placements()).filter(({ seat }) => seat !== own);
    return (await Promise.all(others.map(({ seat, attempts }) => copyFrom(seats, seat, attempts, backup)))).flat();
  } finally {
    await seats.close();
  }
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
