// The life of an attempt, which is the same for every role and every table: ordered, claimed by one runner, ended.
// A table keeps its attempts in a list, of which only the last can be live.
import * as z from 'zod';
import type { EventOf } from '../machine/index.ts';
import { reportOf, reports, type Report, type ReportType } from './report.ts';
import type { Role, Selection } from './roles.ts';

/** The digest of an agent's brief, and the names of the owner's files that were added to it. */
const provenance = z.object({ sha256: z.string().max(64), additions: z.array(z.string().max(255)).max(10) });

export interface Attempt {
  readonly id: string;
  readonly role: Role;
  readonly selection: Selection | null;
  /** The item's revision when the attempt was ordered. */
  readonly revision: number | null;
  readonly orderedAt: number;
  readonly claimedAt: number | null;
  /** Known once an agent's attempt is claimed. */
  readonly brief?: z.infer<typeof provenance>;
  readonly endedAt: number | null;
  /** When to go and look for its result, if it has not reported by then. */
  readonly lookAt: number;
  /** Its heartbeat is stale. */
  readonly silent: boolean;
  /** Null while it is live. */
  readonly outcome: string | null;
  readonly report: Report | null;
  /** A report that came after the attempt had been given up. It is kept, and decides nothing. */
  readonly late: Report | null;
}

export interface Attempts {
  readonly attempts: readonly Attempt[];
}

/** How long a runner has to claim its attempt, and how long past its own deadline to report. */
export const GRACE_MS = 60_000;

const attempt = z.string();

export const attemptEvents = {
  /** Without a granted claim, a runner starts nothing. `until` is its own hard deadline. */
  claim: {
    by: ['runner'],
    schema: z.object({ attempt, runner: z.string().max(200), until: z.number(), brief: provenance.optional() }),
  },
  overdue: { by: ['clock'] },
  silent: { by: ['system'], schema: z.object({ attempt }) },
  heard: { by: ['system'], schema: z.object({ attempt }) },
};

type Reporting<T extends ReportType> = { [K in T]: { by: string[]; schema: (typeof reports)[K] } };

/** A report comes from the runner or, where that cannot send it, from whoever went to look. */
export const reportEvents = <T extends ReportType>(types: readonly T[]): Reporting<T> =>
  Object.fromEntries(types.map((type) => [type, { by: ['runner', 'system'], schema: reports[type] }])) as Reporting<T>;

type AttemptEvent<T extends keyof typeof attemptEvents> = EventOf<typeof attemptEvents, undefined, T>;
type Stamped<T> = T & { readonly at: number };

export function liveAttempt({ attempts }: Attempts): Attempt | undefined {
  const last = attempts[attempts.length - 1];
  return last?.outcome === null ? last : undefined;
}

export const lookAt = (context: Attempts): number | null => liveAttempt(context)?.lookAt ?? null;

export function ordered(id: string, role: Role, selection: Selection | null, at: number, revision?: number): Attempt {
  return {
    id,
    role,
    selection,
    revision: revision ?? null,
    orderedAt: at,
    claimedAt: null,
    endedAt: null,
    lookAt: at + GRACE_MS,
    silent: false,
    outcome: null,
    report: null,
    late: null,
  };
}

export function amendLast<C extends Attempts>(context: C, change: Partial<Attempt>): C {
  return { ...context, attempts: context.attempts.with(-1, { ...context.attempts.at(-1)!, ...change }) };
}

export const grantClaim = <C extends Attempts>(context: C, { at, until, brief }: AttemptEvent<'claim'>): C =>
  amendLast(context, { claimedAt: at, lookAt: Math.max(at, until) + GRACE_MS, ...(brief && { brief }) });

export const lookAgainLater = <C extends Attempts>(context: C, { at }: { at: number }): C =>
  amendLast(context, { lookAt: at + GRACE_MS });

export const noteHeartbeat = <C extends Attempts>(context: C, { type }: AttemptEvent<'silent' | 'heard'>): C =>
  amendLast(context, { silent: type === 'silent' });

export const endAttempt = <C extends Attempts>(context: C, event: Stamped<Report>): C =>
  amendLast(context, { endedAt: event.at, silent: false, outcome: outcomeOf(event), report: unstamped(event) });

/** The attempt is no longer wanted. One that had started will still report its work, late. */
export const giveUp = <C extends Attempts>(context: C): C =>
  amendLast(context, { silent: false, outcome: liveAttempt(context)?.claimedAt === null ? 'withdrawn' : 'stopped' });

export function keepLate<C extends Attempts>(context: C, event: Report): C {
  const keep = (record: Attempt): Attempt =>
    record.id === event.attempt ? { ...record, late: unstamped(event) } : record;
  return { ...context, attempts: context.attempts.map(keep) };
}

export const attemptGuards = {
  aboutLiveAttempt: {
    test: (context: Attempts, event: { attempt: string }): boolean => liveAttempt(context)?.id === event.attempt,
    refusal: 'That attempt is not the one under way.',
  },
  unclaimed: {
    test: (context: Attempts): boolean => (liveAttempt(context)?.claimedAt ?? null) === null,
    refusal: 'A runner has claimed this attempt.',
  },
  idle: { test: (context: Attempts): boolean => !liveAttempt(context), refusal: 'An attempt is under way.' },
  isOverdue: {
    test: (context: Attempts, { at }: { at: number }): boolean => at >= (lookAt(context) ?? Infinity),
    refusal: 'No attempt is overdue.',
  },
  endsLiveAttempt: { test: endsLiveAttempt, refusal: 'That report is not for the attempt under way.' },
  isLate: {
    test: ({ attempts }: Attempts, event: Report): boolean =>
      attempts.some((record) => record.id === event.attempt && awaitsLateReport(record, event)),
    refusal: 'That report is not for the attempt under way.',
  },
};

/** A claim and a failed admission exclude each other, whichever is committed first: so "nothing ran" is always true. */
function endsLiveAttempt(context: Attempts, event: Report): boolean {
  const live = liveAttempt(context);
  if (live?.id !== event.attempt) return false;
  const claimed = live.claimedAt !== null;
  return event.type === 'failed'
    ? !(claimed && event.fault === 'admission-failed')
    : claimed && event.type === reportOf[live.role];
}

/** An attempt that was stopped has a report to come; so may one that was taken for dead, with a result or with its work. */
function awaitsLateReport({ claimedAt, outcome, report, late }: Attempt, event: Report): boolean {
  if (claimedAt === null || outcome === null || late !== null) return false;
  if (report === null) return true;
  return report.type === 'failed' && (event.type !== 'failed' || (report.commit === null && event.commit !== null));
}

function outcomeOf(report: Report): string {
  switch (report.type) {
    case 'failed':
      return report.fault;
    case 'built':
    case 'drafted':
    case 'gated':
      return report.result.outcome;
    case 'checked':
      return report.result.passed ? 'passed' : 'checks-failed';
    case 'reviewed':
      return report.result.verdict;
    case 'routed':
      return report.result.decision;
    case 'inspected':
    case 'researched':
    case 'replanned':
      return 'reported';
    case 'shipped':
    case 'installed':
      return 'finished';
  }
}

function unstamped(event: Report): Report {
  const { actor: _actor, at: _at, revision: _revision, policy: _policy, ...report } = event as Record<string, unknown>;
  return report as Report;
}
