import { isWriter } from '../../attempt/index.ts';
import { DEFAULT_AFTER_MS, rungOf, scopeOf, SHORTEST_DEADLINE_MS, type Rung } from '../../trust/rungs.ts';
import type { Work } from '../context.ts';
import type { WorkEvent } from '../events.ts';
import { guard, inputGuard } from '../guard.ts';
import { fixClassOf } from './context.ts';

type Asks = 'ask' | 'ask-remedy';
type Sighted = 'signal-joined' | 'signal-changed' | 'signal-recurred';

/** What the owner has said no to is theirs alone to decide: it gets no default, and no supervisor's yes. */
export function rungFor({ monitored }: Work, { type, policy }: WorkEvent): Rung {
  if (type === 'ask-remedy') return monitored!.remedyDeclined ? 1 : rungOf('production-remediation', policy);
  return monitored!.fixDeclined ? 1 : rungOf(fixClassOf(monitored!), policy);
}

const rungNeededBy: Readonly<Record<string, Rung>> = { default: 2, supervisor: 3 };

/** A class may be corrected while a fix waits to start. Once it has begun, only correcting the incident stops it. */
function isDecided(work: Work, event: WorkEvent): boolean {
  const { decision } = work.monitored!;
  return decision !== null && (work.change !== null || rungFor(work, event) >= (rungNeededBy[decision.by] ?? 1));
}

function deadlineInRange({ monitored }: Work, { deadline, at, policy }: WorkEvent<Asks>): boolean {
  if (deadline === undefined) return true;
  const shortest =
    scopeOf(monitored!.severity) === 'sev:high' ? policy.fixes.shortestHighDeadlineMs : SHORTEST_DEADLINE_MS;
  return deadline - at >= shortest - CLOCK_SLACK_MS && deadline - at <= DEFAULT_AFTER_MS + CLOCK_SLACK_MS;
}

/** "In 15 minutes" is turned into a time a moment before it is judged. */
const CLOCK_SLACK_MS = 5_000;

export const monitoredGuards = {
  isMonitored: guard("Only a monitor's incident is on the ladder.", ({ monitored }) => monitored !== null),
  unmonitored: guard(
    "A monitor's incident is fixed as it is, once that is decided.",
    ({ monitored }) => monitored === null,
  ),
  inItsScope: inputGuard<Asks | 'decide' | 'remediate'>(
    'The scope follows from the severity, and that is not it.',
    ({ monitored }, { scope }) => scope === undefined || scope === scopeOf(monitored!.severity),
  ),
  defaultWithinRung: inputGuard<Asks>(
    'At rung 1, or once the owner has said no, a question has no default, and so no deadline.',
    (work, event) => rungFor(work, event) >= 2 || (event.default === undefined && event.deadline === undefined),
  ),
  deadlineInRange: inputGuard<Asks>(
    'A deadline is at most 24 hours away, and at least 15 minutes (for sev:high, 2 hours unless set otherwise).',
    deadlineInRange,
  ),
  mayDecide: guard(
    'Below rung 3, or once the owner has said no, only the owner decides. Ask them.',
    (work, event) => event.actor === 'owner' || rungFor(work, event) === 3,
  ),
  undecided: guard(
    'It has been decided already, and one decision allows one fix.',
    ({ monitored }) => monitored!.decision === null,
  ),
  hasRemedies: guard('No remediation is configured.', (_, { policy }) => policy.remedies.length > 0),
  knownRemedy: inputGuard<'ask-remedy' | 'remediate'>(
    'No remediation of that name is configured.',
    (_, { policy, remedy }) => policy.remedies.includes(remedy),
  ),
  itsQuestion: guard<'answered'>(
    'That question has lapsed.',
    ({ monitored }, { question }) => monitored!.question === question,
  ),
  agreed: guard<'answered'>('The answer was no.', (_, { choice }) => choice === 'yes'),
  forItsAdmission: guard<'fix-admitted' | 'fix-deferred'>(
    'That request was withdrawn.',
    ({ monitored }, { ticket }) => monitored!.admission?.ticket === ticket,
  ),
  outgrown: guard<Sighted>(
    'Its scope is as it was.',
    ({ monitored }, { sighting }) =>
      scopeOf(Math.max(monitored!.severity, sighting.severity)) !== scopeOf(monitored!.severity),
  ),
  writesUndecided: guard(
    'It has a live decision.',
    (work, event) => work.monitored !== null && isWriter(work.next) && !isDecided(work, event),
  ),
  decidedForOwner: guard(
    'No decision was made on your behalf.',
    ({ monitored }) => (monitored?.decision?.by ?? 'owner') !== 'owner',
  ),
  watching: guard('No fix is being watched.', ({ monitored }) => (monitored?.watch ?? null) !== null),
  sinceTheFix: guard<'signal-recurred'>(
    'It happened before the fix.',
    ({ monitored }, event) => event.happenedAt > monitored!.watch!.since,
  ),
  watchIsDue: guard(
    'The watch is not over.',
    ({ monitored }, { at }) => at >= (monitored?.watch?.listenAt ?? Infinity),
  ),
  // An alert takes a while to clear after a fix, so only the second half of the watch counts against it.
  stillFiring: guard<'listened'>('No alert is firing.', ({ monitored }, { firingAt }) => {
    const { since, windowMs } = monitored!.watch!;
    return (firingAt ?? -Infinity) > since + windowMs / 2;
  }),
  quietEnough: guard<'listened'>(
    'There has not been enough quiet.',
    ({ monitored }, { aliveMs }) => (aliveMs ?? -1) >= monitored!.watch!.windowMs,
  ),
  worthWaiting: guard<'listened'>('No more can be known.', ({ monitored }, { aliveMs, at, policy }) => {
    const { since, windowMs } = monitored!.watch!;
    return aliveMs !== null && at < since + windowMs + policy.watch.longestMs;
  }),
};
