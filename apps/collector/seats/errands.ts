// What only the seat that ran an attempt can do, since the folder and the processes are there.
import { buffer } from 'node:stream/consumers';
import type { Order, Report } from '../../../core/attempt/index.ts';
import type { Brief, Kept, Live } from '../attempts/index.ts';
import type { Edges } from '../hub.ts';
import type { Seats } from './index.ts';

export type Local = Pick<Edges, 'attempts' | 'releases' | 'closing'>;

export interface LogPage {
  readonly size: number;
  /** Where the next page starts. */
  readonly next: number;
  readonly base64: string;
  readonly running: boolean;
}

type Workspaces = Parameters<Edges['releases']['tidy']>[0];

interface Errands {
  launch(order: Order): Promise<Report | null>;
  stop(which: { attempt: string }): Promise<void>;
  inspect(live: Live): Promise<Report | null>;
  log(from: { attempt: string; offset: number }): Promise<LogPage>;
  brief(attempt: string): Promise<Brief | null>;
  /** Of the first of these: as many as fill a page, and at least one. */
  kept(attempts: readonly string[]): Promise<Kept[]>;
  tidy(workspaces: Workspaces): Promise<void>;
  discard(workspaces: Workspaces): Promise<void>;
}

export type Ask = <Name extends keyof Errands>(
  seat: string,
  name: Name,
  data: Parameters<Errands[Name]>[0],
  signal?: AbortSignal,
) => ReturnType<Errands[Name]>;

const PAGE_BYTES = 1024 * 1024;
/** How long a person waits for another seat. */
export const PATIENCE_MS = 20_000;

function errandsOf({ attempts, releases, closing }: Local): Errands {
  return {
    async launch(order) {
      const refusal = await attempts.launch(order);
      if (!refusal) attempts.watch({ item: order.item, attempt: order.attempt, claimed: false });
      return refusal;
    },
    stop: (which) => attempts.stop(which),
    inspect: (live) => attempts.inspect(live),
    async log({ attempt, offset }) {
      const running = attempts.isRunning(attempt);
      const { size, start, bytes } = await attempts.readLog(attempt, offset, PAGE_BYTES);
      const page = await buffer(bytes);
      return { size, next: start + page.length, base64: page.toString('base64'), running };
    },
    brief: (attempt) => attempts.readBrief(attempt),
    async kept(wanted) {
      const page: Kept[] = [];
      for (let size = 0; size < PAGE_BYTES && page.length < wanted.length;) {
        page.push(await attempts.readKept(wanted[page.length]!));
        size += Object.values(page.at(-1)!).join('').length;
      }
      return page;
    },
    tidy: (workspaces) => releases.tidy(workspaces, closing),
    discard: (workspaces) => releases.discard(workspaces, closing),
  };
}

export const askOthers =
  (seats: Seats): Ask =>
  (seat, name, data, signal) =>
    seats.send(seat, { name, data }, signal) as never;

/** Starts running this seat's errands, and gives the way to ask any seat, this one included. */
export function exchangeErrands(seats: Seats, local: Local): Ask {
  const errands = errandsOf(local);
  function perform(request: unknown): Promise<unknown> {
    const { name, data } = request as { name: keyof Errands; data: never };
    return errands[name](data);
  }
  seats.serve(async (request) => perform(request));
  return (seat, name, data, signal) =>
    (seat === seats.me ? perform({ name, data }) : askOthers(seats)(seat, name, data, signal)) as never;
}
