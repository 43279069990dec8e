// Attempts and workspaces, wherever they are. An attempt is given one seat for good, and all that concerns it goes there.
import { offerOf } from '../../../adapters/config/index.ts';
import { SeatLostError } from '../../../adapters/sql/seats-errands.ts';
import type { Report } from '../../../core/attempt/index.ts';
import { failedReport, failure, messageOf } from '../../runner/ending.ts';
import type { Attempts } from '../attempts/index.ts';
import type { Edges } from '../hub.ts';
import { Problem } from '../problem.ts';
import type { Releases } from '../releases/index.ts';
import { exchangeErrands, PATIENCE_MS, type Ask, type Local } from './errands.ts';
import type { Seats } from './index.ts';
import { followPages, readPages } from './logs.ts';

export const seatLost = (attempt: string): Report =>
  failedReport(attempt, failure('interrupted', 'The seat that had this attempt is lost: it has not been heard from.'));

export function spread(seats: Seats, local: Local, report: Edges['report']): Pick<Edges, 'attempts' | 'releases'> {
  const ask = exchangeErrands(seats, local);
  return {
    attempts: spreadAttempts(seats, ask, local, report),
    releases: {
      ...local.releases,
      tidy: everywhere(seats, ask, 'tidy'),
      discard: everywhere(seats, ask, 'discard'),
    },
  };
}

const ifLost =
  <T>(instead: () => T) =>
  (error: unknown): T => {
    if (error instanceof SeatLostError) return instead();
    throw error;
  };

function unreachable(error: unknown): never {
  throw new Problem(503, 'seat-unavailable', messageOf(error));
}

const previous = (attempt: string): string => attempt.replace(/\d+$/, (number) => String(Number(number) - 1));

function spreadAttempts(seats: Seats, ask: Ask, { attempts, closing }: Local, report: Edges['report']): Attempts {
  const seatOf = async (attempt: string): Promise<string> => (await seats.seatOf(attempt)) ?? seats.me;
  const pagerAt = (seat: string, attempt: string) => (offset: number) =>
    ask(seat, 'log', { attempt, offset }, AbortSignal.timeout(PATIENCE_MS)).catch(unreachable);
  const lost = (attempt: string): ((error: unknown) => Promise<Report | null>) =>
    ifLost(async () =>
      (await seats.abandon(attempt)) ? seatLost(attempt) : Promise.reject(new Error('Its seat is back.')),
    );

  return {
    ...attempts,
    async launch(order) {
      const { attempt, selection } = order;
      const near = await seats.seatOf(previous(attempt));
      const seat = await seats.place(attempt, { needs: selection && offerOf(selection), near });
      return ask(seat, 'launch', order).catch(lost(attempt));
    },
    async stop(which) {
      await ask(await seatOf(which.attempt), 'stop', which).catch(lost(which.attempt));
    },
    inspect: async (live) => ask(await seatOf(live.attempt), 'inspect', live).catch(lost(live.attempt)),
    // To any other seat, the attempt would look like one whose runner had died.
    watch(live) {
      seats.seatOf(live.attempt).then(
        (seat) => seat === seats.me && attempts.watch(live),
        (error) => closing.aborted || report(error, 'watching an attempt'),
      );
    },
    async readLog(attempt, offset = 0) {
      const seat = await seatOf(attempt);
      return seat === seats.me ? attempts.readLog(attempt, offset) : readPages(pagerAt(seat, attempt), offset);
    },
    async *followLog(attempt, offset = 0, signal) {
      const seat = await seatOf(attempt);
      if (seat === seats.me) return yield* attempts.followLog(attempt, offset, signal);
      yield* followPages(pagerAt(seat, attempt), offset, AbortSignal.any(signal ? [signal, closing] : [closing]));
    },
    readBrief: async (attempt) =>
      ask(await seatOf(attempt), 'brief', attempt, AbortSignal.timeout(PATIENCE_MS)).catch(unreachable),
  };
}

/** A lost seat is passed over: its workspaces wait for `retention`. */
function everywhere(seats: Seats, ask: Ask, errand: 'tidy' | 'discard'): Releases['tidy'] {
  return async ({ item, attempts }, signal) => {
    const places = await Promise.all(attempts.map(async (attempt) => (await seats.seatOf(attempt)) ?? seats.me));
    const attemptsAt = (seat: string): string[] => attempts.filter((_, index) => places[index] === seat);
    const passOver = ifLost(() => {});
    // Any seat may hold a commit of the item's, having fetched or rebased it.
    const holders = errand === 'discard' ? (await seats.list()).map(({ name }) => name) : [];
    await Promise.all(
      [...new Set([...places, ...holders])].map((seat) =>
        ask(seat, errand, { item, attempts: attemptsAt(seat) }, signal).catch(passOver),
      ),
    );
  };
}
