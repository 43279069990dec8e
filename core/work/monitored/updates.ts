import type { Policy } from '../../policy.ts';
import { MINUTE_MS } from '../../time.ts';
import { scopeOf } from '../../trust/rungs.ts';
import type { Work } from '../context.ts';
import type { WorkEvent } from '../events.ts';
import { filingOf } from '../filing.ts';
import { failed, said } from '../updates/failures.ts';
import { resolved } from '../updates/filing.ts';
import { newlyMonitored, type Monitored } from './context.ts';

export const noting = (work: Work, facts: Partial<Monitored>): Work => ({
  ...work,
  monitored: { ...work.monitored!, ...facts },
});

export function open(work: Work, { id, title, description, sighting, at }: WorkEvent<'signal-joined'>): Work {
  const source = { kind: 'monitor', ref: sighting.monitor, details: {} };
  return {
    ...work,
    id,
    filedAt: at,
    filing: filingOf({ kind: 'incident', title, description, source }),
    monitored: newlyMonitored,
  };
}

export const linkEarlier = (work: Work, { recurs }: WorkEvent<'signal-joined'>): Work =>
  recurs === null || work.links.includes(recurs) ? work : { ...work, links: [...work.links, recurs] };

const unjudged = { decision: null, remedyQuestion: null, fixDeclined: false, remedyDeclined: false, triaged: false };

export function sight(
  work: Work,
  { sighting, policy }: WorkEvent<'signal-joined' | 'signal-changed' | 'signal-recurred'>,
): Work {
  const { signals: known, severity: was, watch } = work.monitored!;
  const signals = [...known.filter(({ id }) => id !== sighting.id), sighting];
  const severity = Math.max(was, sighting.severity);
  return noting(work, {
    signals,
    severity,
    ...(scopeOf(severity) !== scopeOf(was) && unjudged),
    watch: watch && { ...watch, windowMs: Math.max(watch.windowMs, windowFor(signals, policy)) },
  });
}

/** The longer of the shortest watch and three usual gaps, up to the longest. */
function windowFor(signals: Monitored['signals'], { watch }: Policy): number {
  return Math.min(watch.longestMs, Math.max(watch.shortestMs, ...signals.map(({ gapMs }) => 3 * (gapMs ?? 0))));
}

export const questionId = ({ id, monitored }: Work): string => `que-${id.replace(/^inc-/, '')}-${monitored!.questions}`;

export const countQuestion = (work: Work): Work => noting(work, { questions: work.monitored!.questions + 1 });

export const awaitAnswer = (work: Work): Work => noting(work, { question: questionId(work), triaged: true });

export const awaitRemedyAnswer = (work: Work): Work => noting(work, { remedyQuestion: questionId(work) });

export function recordAnswer(work: Work, { by, choice, text, at }: WorkEvent<'answered'>): Work {
  const told = said(work, { by, kind: 'answer', text: `Fix it: ${choice}. ${text}`.trim(), at });
  return noting(told, { question: null, fixDeclined: by === 'owner' && choice === 'no' });
}

export const declineRemedy = (work: Work): Work => noting(work, { remedyDeclined: true });

export function decide(work: Work, event: WorkEvent<'decide' | 'dispatch' | 'answered'>): Work {
  const by = event.type === 'answered' ? event.by : event.actor;
  const reason = (event.type === 'decide' && event.reason) || '';
  const decision = { by, reason, scope: scopeOf(work.monitored!.severity), at: event.at };
  return noting(work, { decision, triaged: true, fixDeclined: false, admission: { ticket: work.tickets, why: null } });
}

export const noteDeferral = (work: Work, { ticket, why }: WorkEvent<'fix-deferred'>): Work =>
  noting(work, { admission: { ticket, why } });

export const admit = (work: Work): Work => noting(work, { admission: null });

export const voidDecision = (work: Work): Work => (work.monitored === null ? work : noting(work, { decision: null }));

export function startWatch(work: Work, { at, policy }: WorkEvent): Work {
  const windowMs = windowFor(work.monitored!.signals, policy);
  return noting(work, { watch: { since: at, windowMs, listenAt: at + windowMs } });
}

const listening = (work: Work, listenAt: number | null): Work =>
  noting(work, { watch: { ...work.monitored!.watch!, listenAt } });

export const listen = (work: Work): Work => listening(work, null);

export const extendWatch = (work: Work, { at, aliveMs }: WorkEvent<'listened'>): Work => {
  const { windowMs } = work.monitored!.watch!;
  return listening(work, at + Math.max(windowMs - aliveMs!, Math.min(windowMs, MINUTE_MS)));
};

export function regress(work: Work, { type }: WorkEvent<'signal-recurred' | 'listened'>): Work {
  const detail =
    type === 'listened'
      ? 'The alert is still firing, long after the fix went live.'
      : 'It happened again after the fix went live.';
  return noting(failed(work, 'regressed', detail, { salvage: work.change }), { watch: null });
}

export const resolveAsQuiet = (work: Work, { at }: WorkEvent): Work =>
  resolved(work, at, { kind: 'verified', commit: work.live!.commit });

export const resolveAsUnverified = (work: Work, { at }: WorkEvent): Work =>
  resolved(work, at, { kind: 'unverified', commit: work.live!.commit });
