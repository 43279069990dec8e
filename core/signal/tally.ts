// Counting a signal's occurrences, in a space that stays small however many there are.
import { DAY_MS, HOUR_MS } from '../time.ts';
import type { Observation } from './observation.ts';

/** Users are counted exactly up to this many. Past it, the count is a lower bound. */
export const USERS_KEPT = 200;
const LATEST_KEPT = 5;

export interface Tally {
  readonly count: number;
  /** The highest that any occurrence has raised. It never drops. */
  readonly severity: number;
  readonly firstSeen: number;
  readonly lastSeen: number;
  /** Occurrences by the start of their hour, for the last day. */
  readonly hours: Readonly<Record<string, number>>;
  /** When each of the most recent users was last affected. */
  readonly users: readonly (readonly [user: string, at: number])[];
  /** The monitor's own count of users, where it sends one. */
  readonly reportedUsers: number;
  /** Unlike errors have shared this fingerprint since its probe last changed. */
  readonly merged: boolean;
  /** Newest first. */
  readonly latest: readonly Observation[];
}

export const emptyTally: Tally = {
  count: 0,
  severity: 1,
  firstSeen: 0,
  lastSeen: 0,
  hours: {},
  users: [],
  reportedUsers: 0,
  merged: false,
  latest: [],
};

export function counted(tally: Tally, seen: Observation, now: number): Tally {
  const { happenedAt } = seen;
  const since = Math.min(seen.tally?.since ?? happenedAt, happenedAt);
  const count = countWith(tally, seen);
  // Of a total that began long ago, only the last occurrence is known to be recent.
  const added = tally.count === 0 && since < now - DAY_MS ? 1 : count - tally.count;
  const hour = happenedAt - (happenedAt % HOUR_MS);
  const hours: Tally['hours'] = { ...tally.hours, [hour]: (tally.hours[hour] ?? 0) + added };
  return {
    count,
    severity: Math.max(tally.severity, seen.severity),
    firstSeen: tally.count === 0 ? since : Math.min(tally.firstSeen, since),
    lastSeen: Math.max(tally.lastSeen, happenedAt),
    hours: Object.fromEntries(Object.entries(hours).filter(([start]) => inLastDay(start, now))),
    users: seen.user === null ? tally.users : withUser(tally.users, seen.user, happenedAt),
    reportedUsers: Math.max(tally.reportedUsers, seen.tally?.users ?? 0),
    merged: isMerged(tally, seen),
    latest: [seen, ...tally.latest].toSorted((a, b) => b.happenedAt - a.happenedAt).slice(0, LATEST_KEPT),
  };
}

/** A monitor's total includes the single events up to its time, whichever of them arrives first. */
function countWith({ count, latest }: Tally, seen: Observation): number {
  if (seen.tally) return Math.max(count, seen.tally.count, 1);
  return latest.some(({ tally, happenedAt }) => tally && happenedAt >= seen.happenedAt) ? count : count + 1;
}

function isMerged({ merged, latest: [last] }: Tally, seen: Observation): boolean {
  if (last === undefined || last.probe !== seen.probe) return false;
  const [top, other] = [last.frames[0], seen.frames[0]];
  const differ = (a?: string | null, b?: string | null): boolean => Boolean(a && b && a !== b);
  return merged || last.name !== seen.name || differ(top?.file, other?.file) || differ(top?.function, other?.function);
}

const inLastDay = (hourStart: string, now: number): boolean => Number(hourStart) + HOUR_MS > now - DAY_MS;

function withUser(users: Tally['users'], user: string, at: number): Tally['users'] {
  const before = users.find(([known]) => known === user)?.[1] ?? 0;
  return [[user, Math.max(at, before)] as const, ...users.filter(([known]) => known !== user)].slice(0, USERS_KEPT);
}

export const usersOf = ({ users, reportedUsers }: Tally): number => Math.max(users.length, reportedUsers);

/** Occurrences to the hour, and users exactly. */
export function lastDay({ hours, users }: Tally, now: number): { count: number; users: number } {
  return {
    count: Object.entries(hours).reduce((sum, [start, count]) => sum + (inLastDay(start, now) ? count : 0), 0),
    users: users.filter(([, at]) => at > now - DAY_MS).length,
  };
}

export const usualGap = ({ count, firstSeen, lastSeen }: Tally): number | null =>
  count > 1 ? (lastSeen - firstSeen) / (count - 1) : null;
