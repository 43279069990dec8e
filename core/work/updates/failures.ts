// Recording what went wrong, and setting out to mend it.
import { amendLast, isWriter, type Change, type Remark } from '../../attempt/index.ts';
import { moment } from '../../item/index.ts';
import { hasLanded, isClaim, openQuestion, unknownProduction, type Failure, type Work } from '../context.ts';
import type { WorkEvent } from '../events.ts';
import type { Reason } from '../ways-out.ts';

export function failed(work: Work, reason: Reason, detail: string, more: Partial<Failure> = {}): Work {
  return {
    ...work,
    failure: { reason, detail, findings: [], untrusted: null, role: work.next, salvage: null, ...more },
  };
}

/** The attempt's own word for its outcome is struck out, so that nothing shows a result that was not accepted. */
export function discredited(work: Work, reason: Reason, detail: string, more?: Partial<Failure>): Work {
  return failed(amendLast(work, { outcome: 'invalid-result' }), reason, detail, more);
}

export function said(work: Work, remark: Remark): Work {
  const asking = remark.kind === 'report' ? work.asking : remark.kind === 'question';
  return { ...work, asking, conversation: [...work.conversation, remark] };
}

export function asked(work: Work, question: string, at: number): Work {
  return failed(said(work, { by: work.next, kind: 'question', text: question, at }), 'needs-input', question);
}

/** What a writer had done by the time it stopped, if anything. */
export function partialWork({ base, commit }: { base: string | null; commit: string | null }): Change | null {
  return base !== null && commit !== null && base !== commit ? { base, commit } : null;
}

export function recordFault(work: Work, event: WorkEvent<'failed'>): Work {
  const salvage = isWriter(work.next) ? partialWork(event) : work.next === 'checks' ? work.change : null;
  return failed(work, event.fault, event.detail, { salvage });
}

export const recordGaps = (work: Work): Work =>
  failed(work, 'admission-failed', `Its record has gaps: ${work.gaps.map(({ name }) => name).join(', ')}.`);

export function recordLoss(work: Work): Work {
  const detail = 'Its unlanded work was lost with the home that held it. Trying again starts afresh.';
  return failed(rewrite({ ...work, change: null, trouble: null }, 'builder'), 'interrupted', detail);
}

export const retry = (work: Work): Work => ({ ...work, next: work.failure!.role });

export const withoutApproval = (work: Work): Work => ({ ...work, approval: null, leave: null, leaveDueAt: null });

function asideOf(work: Work): Work['setAside'] {
  const { change, approval, failure, production } = work;
  return hasLanded(work) && failure !== null ? { change, approval, failure, production } : work.setAside;
}

/** Whatever was judged or permitted was about the work as it stood. A new writer voids it. */
export function rewrite(work: Work, next: 'builder' | 'fixer'): Work {
  // Landed work is on the branch already, and a claim has no tree of its own: both start again from the tip.
  const change = work.change === null || isClaim(work.change) || hasLanded(work) ? null : work.change;
  const { lastVerified, previous, rolledBack } = work.production;
  return {
    ...withoutApproval(work),
    next,
    change,
    asking: false,
    setAside: asideOf(work),
    production: { ...unknownProduction, lastVerified, previous, rolledBack },
  };
}

/** Hands the failure on to the next writer. A fixer that was cut short leaves the findings it was sent to mend standing. */
export function passOn(work: Work): Work {
  const { reason, detail, findings, untrusted, salvage } = work.failure!;
  const trouble = work.trouble ?? { reason, detail, findings, untrusted };
  return { ...work, change: salvage ?? work.change, trouble, setAside: asideOf(work) };
}

export const repair = (work: Work): Work => rewrite(passOn(work), 'fixer');

export const spendRepair = (work: Work): Work => ({ ...work, repairs: work.repairs + 1 });

export function escalate(work: Work, event: WorkEvent<'failed'>): Work {
  const profile = event.policy.escalation[work.escalations]!;
  return { ...work, profile, escalations: work.escalations + 1, change: partialWork(event) ?? work.change };
}

export function exhaust(work: Work, event: WorkEvent<'failed'>): Work {
  const detail = `The last one: ${event.detail}`;
  return failed(work, 'budget-exhausted', detail, { salvage: partialWork(event) });
}

export function revise(work: Work, { actor, text, at }: WorkEvent<'revise'>): Work {
  const told = said(work, { by: actor, kind: 'revision', text, at });
  return rewrite(told, work.change === null ? 'builder' : 'fixer');
}

/** The role that asked carries on. */
export function answer(work: Work, { actor, text, at }: WorkEvent<'answer'>): Work {
  const next = openQuestion(work)!.by as Work['next'];
  return { ...said(work, { by: actor, kind: 'answer', text, at }), next };
}

export function recordDiagnosis(work: Work, { result, at }: WorkEvent<'inspected'>): Work {
  const reported = said(work, { by: 'inspector', kind: 'report', text: result.report, at });
  // An earlier question that is still open stays the one to answer.
  if (result.question === undefined || openQuestion(work)) return reported;
  return said(reported, { by: 'inspector', kind: 'question', text: result.question, at });
}

export function recordPutOff(work: Work, { wait, at }: WorkEvent<'slot-deferred'>): Work {
  const why = wait.why === 'budget-spent' ? 'the daily budget is spent' : 'its account is rate limited';
  const text = `No diagnosis was made: ${why} until ${moment(wait.until!)}.`;
  return said(work, { by: 'inspector', kind: 'report', text, at });
}

export const recordNoDiagnosis = (work: Work, { detail, at }: WorkEvent<'failed'>): Work =>
  said(work, { by: 'inspector', kind: 'report', text: `The diagnosis did not finish. ${detail}`, at });
