// Git and production. The branch is a list of commits, and `a-2@1` is item a's second tree on the branch's second commit.
import { liveAttempt } from '../../../core/attempt/index.ts';
import type { Proposal } from '../../../core/machine/check/index.ts';
import type { Command } from '../../../core/machine/index.ts';
import { defaultPolicy } from '../../../core/policy.ts';
import type { Work } from '../../../core/work/index.ts';
import type { ReleaseOrders } from '../../../core/work/release.ts';
import { may, type Possibility } from './topics.ts';

export interface Outside {
  readonly branch: readonly string[];
  readonly live: string;
  /** How many more commits somebody else may push. */
  readonly pushes: number;
}

export const untouched = (pushes: number): Outside => ({ branch: ['root'], live: 'root', pushes });

export const tipOf = ({ branch }: Outside): string => branch.at(-1)!;

export const treeOf = (commit: string): string => commit.split('@')[0]!;

export const commitOf = (tree: string, base: string, { branch }: Outside): string => `${tree}@${branch.indexOf(base)}`;

/** A commit unlike any that the item remembers or the branch has. Other names are used again, so there are few. */
export function freshCommit(work: Work, base: string, outside: Outside, landings: number): string | undefined {
  const { id, change, attempts } = work;
  const landed = outside.branch.map(treeOf).filter((tree) => tree.replace(/-\d+$/, '') === id);
  if (landed.length >= landings) return undefined;
  const known = [change?.commit, ...attempts.map(({ report }) => report?.commit)].map((commit) => treeOf(commit ?? ''));
  let number = 1;
  while ([...landed, ...known].includes(`${id}-${number}`)) number++;
  return commitOf(`${id}-${number}`, base, outside);
}

export function submissions(work: Work, outside: Outside, landings: number): Possibility<Outside>[] {
  const base = work.change?.base ?? tipOf(outside);
  const commit = freshCommit(work, base, outside, landings);
  const submit = { type: 'submit', actor: 'owner', base };
  const edits = commit ? [may('hands', 'the owner submits edits', { ...submit, commit })] : [];
  return [...edits, may('hands', 'the owner submits no change', { ...submit, commit: base })];
}

export function otherPushes(outside: Outside): Possibility<Outside>[] {
  const { branch, pushes } = outside;
  const moved = { ...outside, branch: [...branch, `other${pushes}`], pushes: pushes - 1 };
  return pushes > 0 ? [may('always', 'somebody else pushes', undefined, moved)] : [];
}

type Answers = {
  [T in keyof ReleaseOrders]: (order: Command<T, ReleaseOrders[T]>, outside: Outside) => Possibility<Outside>[];
};

export const fact = (type: string, ticket: number, fields: object = {}): Proposal => ({
  type,
  actor: 'system',
  ticket,
  detail: '',
  ...fields,
});

export const answers: Answers = {
  integrate({ data: { ticket, base, commit } }, outside) {
    const tip = tipOf(outside);
    const unreachable = may('git', 'git cannot be reached', fact('publish-failed', ticket));
    if (base === tip || outside.branch.includes(commit)) {
      const integrated = fact('integrated', ticket, { base, commit });
      return [
        may('always', 'it needs no rebase', integrated),
        may('git', 'it needs no rebase, but releases need leave again', { ...integrated, policy: defaultPolicy }),
        unreachable,
      ];
    }
    const rebased = { base: tip, commit: commitOf(treeOf(commit), tip, outside) };
    return [
      may('always', 'it is rebased', fact('integrated', ticket, rebased)),
      may('git', 'the rebase leaves nothing to change', fact('integrated', ticket, { base: tip, commit: tip })),
      may('git', 'the rebase conflicts', fact('conflicted', ticket)),
      unreachable,
    ];
  },

  push({ data: { ticket, commit } }, outside) {
    const { branch } = outside;
    const landed = fact('landed', ticket, { commit });
    const refused = may('git', 'the push is refused', fact('publish-failed', ticket));
    if (branch.includes(commit)) return [may('always', 'the push lands', landed), refused];
    if (commit !== commitOf(treeOf(commit), tipOf(outside), outside)) {
      return [may('always', 'the branch has moved', fact('branch-moved', ticket))];
    }
    return [may('always', 'the push lands', landed, { ...outside, branch: [...branch, commit] }), refused];
  },

  survey({ data: { ticket, commit, lastVerified } }, { branch, live }) {
    const behind = lastVerified !== null && branch.indexOf(commit) < branch.indexOf(lastVerified);
    const included = branch.indexOf(live) >= branch.indexOf(commit);
    return [
      may('always', 'production is surveyed', fact('surveyed', ticket, { live, included, behind })),
      may('production', 'the survey fails', fact('survey-failed', ticket, { detail: '' })),
      may('production', 'the survey learns nothing', fact('surveyed', ticket, { live: null, included: false, behind })),
    ];
  },

  verify({ data: { ticket, commit, orLater } }, { branch, live }) {
    const included = orLater && { included: branch.indexOf(live) >= branch.indexOf(commit) };
    const verified = (fields: object): Proposal =>
      fact('verified', ticket, { answered: true, live, healthy: null, ...included, ...fields });
    return [
      may('always', 'production reports', verified({ healthy: live === commit || null })),
      may('production', 'production does not answer', verified({ answered: false, live: null, included: undefined })),
      ...(live === commit ? [may('production', 'production is unhealthy', verified({ healthy: false }))] : []),
    ];
  },
};

/** Answers to orders that were never given, or are long over. No ticket is 0. */
export function staleAnswers({ approval }: Work): Possibility[] {
  const commit = approval?.commit ?? 'root';
  const wait = { why: 'busy', until: null };
  const fields = { base: 'root', commit, live: commit, lastVerified: null, answered: true, wait, held: true };
  const stale = (type: string, actor: string, how = '', more = {}): Possibility =>
    may('stale', `a stale ${type} arrives${how}`, { ...fact(type, 0, { ...fields, ...more }), actor });
  return [
    ...['slot-granted', 'slot-deferred', 'lane-granted', 'lane-deferred'].map((type) => stale(type, 'desk')),
    stale('slot-deferred', 'desk', ', for a closed account', { wait: { why: 'account-limited', until: null } }),
    stale('lane-granted', 'desk', ', after another release', { lastVerified: 'another' }),
    ...['integrated', 'conflicted', 'landed', 'branch-moved', 'publish-failed'].map((type) => stale(type, 'system')),
    stale('integrated', 'system', ', of another commit', { commit: 'another' }),
    stale('surveyed', 'system'),
    stale('survey-failed', 'system'),
    stale('surveyed', 'system', ', finding it live', { included: true }),
    stale('surveyed', 'system', ', finding it behind', { behind: true }),
    stale('verified', 'system'),
    stale('verified', 'system', ', unhealthy', { healthy: false }),
    stale('verified', 'system', ', unanswered', { answered: false, live: null }),
  ];
}

/** Another answer to a request whose first answer has launched an attempt. */
export function secondAnswers(work: Work): Possibility[] {
  if (!liveAttempt(work)) return [];
  const again = (says: string, type: string, actor: string, fields: object): Possibility =>
    may('stale', says, { ...fact(type, work.tickets, fields), actor });
  const deferred = (why: string): Possibility =>
    again(`it is told again to wait: ${why}`, 'slot-deferred', 'desk', { wait: { why, until: null } });
  return [
    deferred('busy'),
    deferred('account-limited'),
    again('a second survey finds it live', 'surveyed', 'system', { live: work.production.target, included: true }),
    again('a second survey fails', 'survey-failed', 'system', { detail: '' }),
    again('a second survey finds it behind', 'surveyed', 'system', { live: null, behind: true }),
  ];
}
