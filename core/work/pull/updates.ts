import type { Work } from '../context.ts';
import type { WorkEvent } from '../events.ts';
import { failed } from '../updates/failures.ts';
import type { Proposal } from './protocol.ts';

const unapproved = { approval: null, leave: null, leaveDueAt: null };

export function proposalOf({ id, filing, change, pull, attempts, approval }: Work): Proposal {
  const review = attempts.find((attempt) => attempt.id === approval!.attempt)?.report;
  return {
    ...change!,
    item: id,
    // A merged pull request is over, so a fix for what it shipped needs another.
    known: pull && !pull.merged ? { number: pull.number, head: pull.head } : null,
    title: filing.title,
    description: filing.description,
    verdict: (review?.type === 'reviewed' && review.result.summary) || '',
  };
}

export const recordPull = (
  work: Work,
  { ticket, number, url, head }: WorkEvent<'proposed' | 'merge-deferred'>,
): Work => ({
  ...work,
  pull: { ticket, number, url, head, status: 'open', ci: 'pending', ready: false, objection: null, merged: false },
});

export const notePull = (work: Work, { status, ci, ready, objection, head }: WorkEvent<'pull-seen'>): Work => ({
  ...work,
  pull: { ...work.pull!, status, ci, ready, objection, head },
});

/** So that the next poll finds it new, and it is not lost behind other news. */
export const forgetObjection = (work: Work): Work => ({ ...work, pull: { ...work.pull!, objection: null } });

export const recordClosure = (work: Work): Work =>
  failed(
    work,
    'publish-failed',
    `Pull request #${work.pull!.number} was closed, or pointed at another branch. Publishing again restores it.`,
  );

/** Their commits become the change, so that no later push of ours drops them. */
export function recordForeignPush(work: Work, { base, head }: WorkEvent<'pull-seen'>): Work {
  const { pull, change } = work;
  const unshown =
    pull!.head === change!.commit ? '' : ` It lacks ${change!.commit}, which Pawl keeps but did not push.`;
  const detail = `Someone pushed to pull request #${pull!.number}. Nobody has reviewed what it now holds.${unshown}`;
  return failed({ ...work, ...unapproved, change: { base: base!, commit: head } }, 'review-failed', detail);
}

export function recordObjection(work: Work, { ci, objection }: WorkEvent<'pull-seen'>): Work {
  const [reason, what] =
    ci === 'failed'
      ? (['checks-failed', 'A required check failed'] as const)
      : (['review-rejected', 'Changes were requested'] as const);
  return failed(work, reason, `${what} on pull request #${work.pull!.number}.`, {
    untrusted: objection,
    salvage: work.change,
    role: 'reviewer',
  });
}

/** The approval, and leave to release, carry over only to a commit with the very tree that was reviewed. */
export function recordMerge(work: Work, { base, commit, sameTreeAs, at }: WorkEvent<'merged'>): Work {
  return {
    ...work,
    change: { base, commit },
    ...(work.approval?.commit !== sameTreeAs && unapproved),
    landed: { commit, at },
    live: null,
    setAside: null,
    pull: { ...work.pull!, status: 'closed', merged: true },
  };
}
