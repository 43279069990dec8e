// A project that lands by pull request. A poll may say anything of checks and reviews; only a merge is remembered.
// The forge's own commit has a hash of its own: `a1@0m` is what it made of `a1` on the branch's first commit.
import type { Proposal as Event, Standing, World } from '../../../core/machine/check/index.ts';
import type { Command } from '../../../core/machine/index.ts';
import { defaultPolicy } from '../../../core/policy.ts';
import type { Work } from '../../../core/work/index.ts';
import type { Proposal } from '../../../core/work/pull/protocol.ts';
import type { ReleaseOrders } from '../../../core/work/release.ts';
import { project, type Project } from './project.ts';
import { commitOf, fact, freshCommit, tipOf, treeOf, type Outside as Plain } from './releases.ts';
import { may, type Possibility } from './topics.ts';

interface Merge {
  readonly number: number;
  readonly base: string;
  readonly commit: string;
  /** The head, if the branch had not moved from under it. */
  readonly twin: string | null;
}

type Outside = Plain & { readonly merge?: Merge };
type May = Possibility<Outside>;

function merging(number: number, head: string, outside: Outside): Outside {
  const base = tipOf(outside);
  const onTip = commitOf(treeOf(head), base, outside);
  const merge = { number, base, commit: `${onTip}m`, twin: head === onTip ? head : null };
  return { ...outside, branch: [...outside.branch, merge.commit], merge };
}

const merged = ({ twin, ...merge }: Merge, own: string | undefined): Event => ({
  type: 'merged',
  actor: 'system',
  ...merge,
  sameTreeAs: twin === own ? twin : null,
});

function place({ known, commit }: Proposal, { merge }: Outside): { number: number; url: string; head: string } {
  if (known && known.number === merge?.number) return { ...known, url: '' };
  return { number: known?.number ?? (merge?.number ?? 0) + 1, url: '', head: commit };
}

function propose({ data }: Command<'propose', Proposal & { ticket: number }>, outside: Outside): May[] {
  return [
    may('always', 'the pull request shows it', fact('proposed', data.ticket, place(data, outside))),
    may('git', 'the forge cannot be reached', fact('publish-failed', data.ticket)),
  ];
}

function push({ data: { ticket, commit, pull } }: Command<'push', ReleaseOrders['push']>, outside: Outside): May[] {
  const { merge } = outside;
  const shown = place(pull!, outside);
  if (shown.number === merge?.number) return [may('always', 'the forge merges it', merged(merge, commit))];
  const deferred: May = may('forge', 'the forge will not merge it yet', fact('merge-deferred', ticket, shown));
  if (pull!.base !== tipOf(outside))
    return [may('always', 'the branch has moved', fact('branch-moved', ticket)), deferred];
  const after = merging(shown.number, commit, outside);
  return [
    may('always', 'the forge merges it', merged(after.merge!, commit), after),
    may('git', 'the merge is refused', fact('publish-failed', ticket)),
    deferred,
  ];
}

function polls(work: Work, outside: Outside, landings: number): May[] {
  const { pull, change } = work;
  if (pull === null) return [];
  if (pull.number === outside.merge?.number) {
    return [may('always', 'a poll finds it merged', merged(outside.merge, change?.commit))];
  }
  const calm = { status: 'open', ci: 'passed', ready: false, objection: null, head: pull.head, base: null };
  const base = tipOf(outside);
  const theirs = freshCommit({ ...work, change: { base, commit: pull.head } }, base, outside, landings);
  const findings = {
    'it ready': { ready: true },
    'it waiting': {},
    'it closed': { status: 'closed' },
    'changes requested': { objection: 'a review' },
    'a check failed': { ci: 'failed', objection: 'a log' },
    ...(theirs && { "somebody's push": { head: theirs, base } }),
  };
  return [
    ...Object.entries(findings).flatMap(([what, found]): May[] => [
      may(
        what === 'it ready' ? 'always' : 'forge',
        `a poll finds ${what}`,
        fact('pull-seen', pull.ticket, { ...calm, ...found }),
      ),
      may('stale', `an old poll finds ${what}`, fact('pull-seen', 0, { ...calm, ...found })),
    ]),
    may('merges', 'a person merges it', undefined, merging(pull.number, pull.head, outside)),
  ];
}

function strays({ change }: Work): May[] {
  const commit = change?.commit ?? 'root';
  const another = { number: 0, base: 'root', commit: 'another', twin: commit };
  return [
    may('stale', 'a stale proposed arrives', fact('proposed', 0, { number: 0, head: commit })),
    may('stale', 'a stale merge-deferred arrives', fact('merge-deferred', 0, { number: 0, head: commit })),
    may('stale', 'another pull request is merged', merged(another, commit)),
    may('stale', 'another pull request is merged, with another tree', merged(another, undefined)),
  ];
}

export function forge(given: Project): World<Outside> {
  const { topics, except = [], landings = 1, policy } = given;
  const plain = project({ ...given, policy: { ...policy, land: 'pull-request' } }) as World<Outside>;
  const chosen = (all: readonly May[]): May[] =>
    all.filter(
      ({ topic, says }) => (topic === 'always' || topics === 'all' || topics.includes(topic)) && !except.includes(says),
    );

  const deployAgain = {
    type: 'retry-deploy',
    actor: 'owner',
    policy: { ...defaultPolicy, ...policy, release: 'deploy' },
  };
  const switching: May[] =
    policy?.release === 'merge' ? [may('merges', 'owner has Pawl deploy it after all', deployAgain)] : [];

  function happenings({ machine, snapshot }: Standing, outside: Outside): May[] {
    if (machine.name !== 'work') return [];
    const work = snapshot.context as Work;
    const ships: May = may('always', 'the tip goes live', undefined, { ...outside, live: tipOf(outside) });
    const shipping = policy?.release === 'merge' && outside.live !== tipOf(outside) ? [ships] : [];
    return chosen([...polls(work, outside, landings), ...strays(work), ...shipping, ...switching]);
  }

  return {
    ...plain,
    happenings: (stream, outside) => [...plain.happenings!(stream, outside), ...happenings(stream, outside)],
    answers: {
      ...plain.answers,
      propose: (order, outside) => chosen(propose(order as never, outside)),
      // The owner may have gone back to landing by a push.
      push: (order, outside, id) =>
        (order.data as ReleaseOrders['push']).pull
          ? chosen(push(order as never, outside))
          : plain.answers!['push']!(order, outside, id),
    },
  };
}
