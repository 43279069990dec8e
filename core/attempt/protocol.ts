// The rows and effects of the one attempt protocol, for every table that launches attempts.
import { toDesk } from '../desk/protocol.ts';
import type { Letter } from '../machine/index.ts';
import { DAY_MS, MINUTE_MS } from '../time.ts';
import { tokensOf } from './cost.ts';
import {
  endAttempt,
  giveUp,
  grantClaim,
  keepLate,
  liveAttempt,
  lookAgainLater,
  noteHeartbeat,
  type Attempts,
} from './record.ts';
import type { Report, ReportType } from './report.ts';
import { accountOf } from './roles.ts';

/** How long an account stays closed when the provider does not say, and at most when it does. */
const BACK_OFF_MS = 5 * MINUTE_MS;
const LONGEST_CLOSURE_MS = 7 * DAY_MS;

export interface Holder extends Attempts {
  readonly id: string;
}

/** For a table whose set `with-process` has the states in which an attempt may be live. */
export const supervisionRows = [
  { from: 'with-process', on: 'claim', if: ['aboutLiveAttempt', 'unclaimed'], update: grantClaim },
  // Neither a deadline nor a silence fails an attempt. Only a look for its result, which comes back as a report, can.
  { from: 'with-process', on: 'overdue', if: ['isOverdue'], update: lookAgainLater, do: ['inspect'] },
  { from: 'with-process', on: 'silent', if: ['aboutLiveAttempt'], update: noteHeartbeat },
  { from: 'with-process', on: 'heard', if: ['aboutLiveAttempt'], update: noteHeartbeat },
] as const;

interface Ending {
  readonly on: ReportType;
  readonly if?: readonly string[];
  readonly update?: unknown;
  readonly do?: readonly string[];
}

/** Rows for reports. Each takes only the live attempt's, ends that attempt, and accounts for what it used. */
export function endings<Row extends Ending>(rows: Row[]): Row[] {
  return rows.map((row) => ({
    ...row,
    if: ['endsLiveAttempt', ...(row.if ?? [])],
    update: [endAttempt, row.update ?? []].flat(),
    do: ['account', ...(row.do ?? [])],
  }));
}

/** A report from an attempt that was given up is kept with that attempt. It changes nothing else. */
export const lateRows = <Row>(types: readonly ReportType[]): Row[] =>
  types.map((on) => ({ from: 'any', on, if: ['isLate'], update: keepLate, do: ['account'] }) as Row);

export const liveProcess = {
  held: (holder: Holder): boolean => liveAttempt(holder) !== undefined,
  do: 'stop',
  free: giveUp,
} as const;

export const attemptsOf = ({ id, attempts }: Holder): { item: string; attempts: string[] } => ({
  item: id,
  attempts: attempts.map((attempt) => attempt.id),
});

export const attemptEffects = {
  stop: { target: 'runner', data: (holder: Holder): { attempt: string } => ({ attempt: liveAttempt(holder)!.id }) },
  inspect: {
    target: 'runner',
    data: (holder: Holder): { item: string; attempt: string; claimed: boolean } => {
      const { id, claimedAt } = liveAttempt(holder)!;
      return { item: holder.id, attempt: id, claimed: claimedAt !== null };
    },
  },
  tidy: { target: 'workspaces', data: attemptsOf },
  freeSlot: { letters: ({ id }: Holder): Letter[] => toDesk({ type: 'slot-freed', item: id }) },
  account: { letters: account },
};

/** It goes ahead of the slot's release, so that the slot is not handed to an account that has just closed. */
function account({ attempts }: Holder, event: Report & { at: number }): Letter[] {
  const tokens = tokensOf(event.usage);
  const spent = tokens ? toDesk({ type: 'tokens-spent', tokens }) : [];

  const selection = attempts.find(({ id }) => id === event.attempt)?.selection;
  const limited = selection && accountOf(selection);
  if (!limited || event.type !== 'failed' || event.fault !== 'rate-limited') return spent;
  const until = Math.min(event.resetsAt ?? event.at + BACK_OFF_MS, event.at + LONGEST_CLOSURE_MS);
  return [...spent, ...toDesk({ type: 'account-limited', account: limited, until })];
}
