// From an approval to a verified deploy, and back again.
import { hasLanded, isClaim, type Production, type Work } from '../context.ts';
import type { WorkEvent } from '../events.ts';
import { failed } from './failures.ts';
import { resolved } from './filing.ts';

const knowing = (work: Work, facts: Partial<Production>): Work => ({
  ...work,
  production: { ...work.production, ...facts },
});

export const giveLeave = (work: Work): Work => ({ ...work, leave: 'owner', leaveDueAt: null });

export const takeDefaultLeave = (work: Work): Work => ({ ...work, leave: 'default', leaveDueAt: null });

export const purpose =
  (why: Production['purpose']) =>
  (work: Work): Work =>
    knowing(giveLeave(work), { purpose: why, cutShort: null });

export const wantLane = (work: Work): Work => ({ ...work, lane: { ticket: work.tickets, granted: false }, wait: null });

export const noteHold = (work: Work, { held }: WorkEvent<'lane-deferred'>): Work => ({
  ...work,
  wait: held ? { why: 'releases-held', until: null } : null,
});

export const takeLane = (work: Work, { ticket }: WorkEvent<'lane-granted'>): Work => ({
  ...work,
  lane: { ticket, granted: true },
  wait: null,
  rebases: 0,
});

export const noteLastVerified = (work: Work, { lastVerified }: WorkEvent<'lane-granted'>): Work =>
  knowing(work, { lastVerified, previous: lastVerified ?? work.production.previous });

export const countRebase = (work: Work): Work => ({ ...work, rebases: work.rebases + 1 });

export const recordConflict = (work: Work, { detail }: WorkEvent<'conflicted'>): Work =>
  failed(work, 'conflict', detail, { salvage: work.change });

export const recordOutrun = (work: Work): Work =>
  failed(work, 'conflict', 'The branch moved again each time that the change was rebased and reviewed.');

export const recordUnpublished = (work: Work, { detail }: WorkEvent<'publish-failed'>): Work =>
  failed(work, 'publish-failed', detail);

export const recordLanding = (work: Work, { commit, at }: WorkEvent<'landed'>): Work => ({
  ...work,
  landed: { commit, at },
  live: null,
  setAside: null,
});

export const resolveAsLanded = (work: Work, { commit, at }: WorkEvent<'landed' | 'merged'>): Work =>
  resolved(work, at, { kind: 'landed', commit });

export const aimAtLanded = (work: Work): Work =>
  knowing(work, { target: work.landed!.commit, behind: false, rolledBack: false });

export const aimAtPrevious = (work: Work): Work => knowing(work, { target: work.production.previous });

/** A later deploy has shipped the change, so it is that commit which must be live and healthy. */
export const aimAtLive = (work: Work, { live }: WorkEvent<'surveyed'>): Work => knowing(work, { target: live });

/** Before any deploy has been verified, a rollback goes to whatever was live. */
export const notePrevious = (work: Work, { live }: WorkEvent<'surveyed'>): Work =>
  knowing(work, { previous: work.production.previous ?? live });

export function recordBehind(work: Work): Work {
  const detail = `Nothing was deployed: the commit lacks ${work.production.lastVerified}, which was verified since.`;
  return failedInProduction(knowing(work, { behind: true }), 'revision-mismatch', detail);
}

export const recordFailedDeploy = (work: Work, { detail }: WorkEvent<'failed' | 'survey-failed'>): Work =>
  failedInProduction(work, 'deploy-failed', detail);

export const noteCutShort = (work: Work, { detail }: WorkEvent<'failed'>): Work => knowing(work, { cutShort: detail });

export function recordUnknownEnding(work: Work, { detail }: WorkEvent<'verified'>): Work {
  const unknown =
    'The deploy was cut short and production does not say what is live. No other release goes until you act.';
  return failedInProduction(work, 'deploy-failed', `${unknown} ${detail}`);
}

export function recordNotLive(before: Work, { detail, answered, live }: WorkEvent<'verified'>): Work {
  const work = answered && live !== before.live?.commit ? { ...before, live: null } : before;
  const { cutShort } = work.production;
  return cutShort === null
    ? failedInProduction(work, 'revision-mismatch', detail)
    : failedInProduction(work, 'deploy-failed', `${cutShort} ${detail}`);
}

export const recordLive = (work: Work, { live, at }: WorkEvent<'verified'>): Work => ({
  ...work,
  live: { commit: live!, at },
});

export const recordUnhealthy = (work: Work, { detail }: WorkEvent<'verified'>): Work =>
  failedInProduction(work, 'unhealthy', detail);

export const resolveAsDeployed = (work: Work, { at }: WorkEvent): Work =>
  resolved(work, at, { kind: 'deployed', commit: work.live!.commit });

export function recordRollback(work: Work, { healthy }: WorkEvent<'verified'>): Work {
  const health = healthy === false ? ', and is still unhealthy' : '';
  const detail = `Production was rolled back to ${work.production.target}${health}. The change is still on the branch.`;
  return restate(knowing({ ...work, live: null }, { rolledBack: true }), detail);
}

/** Returns to the landed change and its failure. What a writer has made since is where a later repair starts. */
export function takeBack(work: Work): Work {
  if (work.setAside === null || hasLanded(work)) return work;
  const { change, failure } = work.setAside;
  const since = work.failure?.salvage ?? work.change;
  const salvage = since === null || isClaim(since) ? change : since;
  return { ...work, ...work.setAside, asking: false, failure: { ...failure!, salvage } };
}

export const recordNothingToMend = (work: Work): Work =>
  restate(work, 'The fixer found nothing to change, and the reviewer agreed. That does not settle what went wrong.');

export function recordOvertaken(work: Work): Work {
  const detail =
    'Nothing was rolled back: a later release has been verified since, and would be undone too. Releases stay held until you lift the hold.';
  return restate(knowing(work, { previous: null }), detail);
}

/** A rollback that fails leaves the item with the failure that it was rolling back from. */
function failedInProduction(
  work: Work,
  reason: 'deploy-failed' | 'revision-mismatch' | 'unhealthy',
  detail: string,
): Work {
  if (work.production.purpose === 'rollback') return restate(work, `The rollback did not succeed. ${detail}`);
  return failed(work, reason, detail, { salvage: work.change });
}

/** What was wrong before stays among the findings, for the fixer. */
function restate(work: Work, detail: string): Work {
  const failure = work.failure!;
  const findings = failure.findings.length > 0 ? failure.findings : [failure.detail];
  return { ...work, failure: { ...failure, detail, findings } };
}
