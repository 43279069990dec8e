// A collector on PostgreSQL is a seat: one of any number, each with a home and accounts of its own.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { isPostgres, layoutOf, offersOf } from '../../../adapters/config/index.ts';
import type { Seats } from '../../../adapters/sql/seats.ts';
import { StoreError } from '../../../core/engine/index.ts';
import { readJson, storeOnce } from '../../runner/files.ts';
import type { Edges } from '../hub.ts';

export type { Seats };

export async function seatName(home: string): Promise<string> {
  const { seat: file } = layoutOf(home);
  return readJson<string>(file) ?? storeOnce(file, `${hostname()}-${randomBytes(4).toString('hex')}`);
}

/** Null for any other store, which has one collector. */
export async function takeSeat(edges: Pick<Edges, 'settings' | 'defer' | 'report'>): Promise<Seats | null> {
  const { settings, defer, report } = edges;
  const { home, store, seatTimeout, kanboard } = settings.current();
  if (!isPostgres(store)) return null;
  const { joinSeats } = await import('../../../adapters/sql/seats.ts');
  const { attempts } = layoutOf(home);
  const seats = await joinSeats(store, {
    name: await seatName(home),
    lostAfterMs: seatTimeout,
    offers: () => offersOf(settings.current()),
    onError: (error) => report(error, 'keeping in touch with the other seats'),
  });
  defer(() => seats.close());
  if (existsSync(attempts)) await seats.own(seats.me, readdirSync(attempts));
  // A board remembers where it last put each card, and would take another seat's move for a person's drag.
  if (kanboard && !(await seats.claim('kanboard'))) {
    throw new StoreError('store-in-use', 'Another seat is running, and a project with `kanboard` can have only one.');
  }

  const reach = (): void => settings.reach(seats.others().flatMap(({ offers }) => offers));
  seats.onChange(reach);
  reach();
  return seats;
}
