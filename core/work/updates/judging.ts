// From a writer's result to a verdict.
import type { Policy } from '../../policy.ts';
import { DEFAULT_AFTER_MS, type Rung } from '../../trust/rungs.ts';
import { isClaim, type Work } from '../context.ts';
import type { WorkEvent } from '../events.ts';
import { flawInVerdict } from '../verdict.ts';
import type { Reason } from '../ways-out.ts';
import { asked, discredited, failed, partialWork, rewrite, withoutApproval } from './failures.ts';
import { resolved } from './filing.ts';

/** A new commit is checked and reviewed afresh, whoever made it and however little it differs from the last. */
export function adoptChange(work: Work, event: WorkEvent<'built' | 'integrated' | 'submit' | 'handed-over'>): Work {
  return judgeNext(
    { ...work, change: { base: event.base, commit: event.commit }, approval: null, trouble: null },
    event,
  );
}

/** The repair of a gate always has its canary to pass. */
export const hasChecks = ({ gate }: Work, policy: Policy): boolean => policy.hasChecks || gate !== null;

/** The checks, unless this very commit has passed them; then the reviewer. */
export function judgeNext(work: Work, { policy }: WorkEvent): Work {
  const change = work.change!;
  const passed = work.attempts.some(({ outcome, report }) => outcome === 'passed' && report?.commit === change.commit);
  return { ...work, next: hasChecks(work, policy) && !isClaim(change) && !passed ? 'checks' : 'reviewer' };
}

/** The owner's edits are judged like anyone's. */
export const takeSubmission = (work: Work): Work => ({
  ...rewrite(work, 'builder'),
  paused: false,
  pausedByParent: false,
  gaps: [],
});

export function recordQuestion(work: Work, event: WorkEvent<'built'>): Work {
  return asked({ ...work, change: partialWork(event) ?? work.change }, event.result.summary, event.at);
}

export function recordDecline(work: Work, event: WorkEvent<'built'>): Work {
  const kept = { ...work, change: partialWork(event) ?? work.change };
  return failed(kept, event.result.outcome as Reason, event.result.summary);
}

export function recordFalseResult(work: Work, event: WorkEvent<'built'>): Work {
  const detail = isClaim(event)
    ? `The ${work.next} reported a change, but the tree is the same as its base.`
    : `The ${work.next} reported that no change was needed, but the tree differs from its base.`;
  return discredited(work, 'invalid-result', detail, { salvage: partialWork(event) });
}

export const recordFailedChecks = (work: Work, { result }: WorkEvent<'checked'>): Work =>
  failed(work, 'checks-failed', 'The checks did not pass.', { findings: [result.output], salvage: work.change });

export const recordNoVerdict = (work: Work, event: WorkEvent<'reviewed'>): Work =>
  discredited(withoutApproval(work), 'review-failed', flawInVerdict(work, event)!);

export const recordNoReview = (work: Work, { detail }: WorkEvent<'failed'>): Work =>
  failed(work, 'review-failed', detail);

export function recordRejection(work: Work, { result: { findings, summary } }: WorkEvent<'reviewed'>): Work {
  const detail = summary || findings[0] || 'The reviewer gave no findings.';
  return failed(withoutApproval(work), 'review-rejected', detail, { findings, salvage: work.change });
}

export const releaseRung = ({ gate }: Work, { trust }: Policy): Rung =>
  trust[gate === null ? 'release-production' : 'gate-change'];

export function recordApproval(work: Work, { commit, attempt, at, policy }: WorkEvent<'reviewed'>): Work {
  const defaults = work.leave === null && releaseRung(work, policy) === 2;
  return {
    ...work,
    dismissed: false,
    approval: { commit, attempt, at },
    leaveDueAt: defaults ? at + DEFAULT_AFTER_MS : null,
  };
}

export function resolveAsSatisfied(work: Work, { commit, result, at }: WorkEvent<'reviewed'>): Work {
  const evidence = result.summary || `The reviewer confirmed it on ${commit}.`;
  return resolved(work, at, { kind: 'already-satisfied', commit, evidence });
}
