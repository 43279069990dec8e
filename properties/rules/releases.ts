// What may reach the branch and production.
import { isWriter } from '../../core/attempt/index.ts';
import { desk } from '../../core/desk/index.ts';
import { ruleFor } from '../../core/machine/check/index.ts';
import { work } from '../../core/work/index.ts';
import { deployed, ordered, rollingBack, sent, type WorkStep } from './trace.ts';

type Commit = string | null;

/** Whatever was approved or permitted was about the work as it stood before this. */
const rewritten = (step: WorkStep): boolean =>
  ['revise', 'submit', 'work-lost'].includes(step.event.type) ||
  (step.event.type === 'pull-seen' && step.event.base !== null) ||
  (step.event.type === 'merged' && step.event.sameTreeAs === null) ||
  isWriter(ordered(step, 'launch')?.role ?? 'checks');

/** The approval that stands after this step: a clean one, by the review last launched, of the commit it was given. */
function approvalAfter({ approved, review }: Reviews, step: WorkStep): Commit {
  const { event } = step;
  if (rewritten(step)) return null;
  // Where a forge made the commit, it counts as approved if it has the approved tree.
  if (event.type === 'merged') return event.sameTreeAs === approved ? event.commit : null;
  if (event.type !== 'reviewed' || event.attempt !== review?.attempt) return approved;
  const { verdict, commit, findings } = event.result;
  return verdict === 'approved' && commit === review.commit && findings.length === 0 ? commit : null;
}

interface Reviews {
  readonly review: { readonly attempt: string; readonly commit: Commit } | null;
  readonly approved: Commit;
  /** The commit that landed with an approval. A later writer, who starts from the tip, does not void that. */
  readonly landed: Commit;
  readonly rollback: boolean;
}

const rejectedNeverDeploys = ruleFor(work, {
  name: 'rejected-never-deploys',
  memory: { review: null, approved: null, landed: null, rollback: false } as Reviews,
  remember(memory, step) {
    const order = ordered(step, 'launch');
    const launched = order?.role === 'reviewer' && { attempt: order.attempt, commit: order.change?.commit ?? null };
    const review = launched || (step.after.state === 'reviewing' ? memory.review : null);
    const approved = approvalAfter(memory, step);
    const lands = step.event.type === 'landed' || step.event.type === 'merged';
    // What was reviewed only after its merge is approved as landed from then on.
    const landed = lands || approved === step.after.context.landed?.commit ? approved : memory.landed;
    return { review, approved, landed, rollback: rollingBack(memory.rollback, step) };
  },
  always(step, memory) {
    const built = memory.rollback || deployed(step) === memory.landed ? undefined : deployed(step);
    const commit = (ordered(step, 'push') ?? ordered(step, 'propose'))?.commit ?? built;
    return commit && commit !== approvalAfter(memory, step) && `${commit} is released without a current approval.`;
  },
});

interface Hashes {
  readonly landed: Commit;
  /** Where a forge made that commit: the item's own, if it has the same tree. */
  readonly twin: Commit;
  /** What production ought to report: the commit that was built, or a later one that was found to contain it. */
  readonly expected: Commit;
  /** Landing deployed, under the policy of the moment when production was asked. */
  readonly orLater: boolean;
  readonly rollback: boolean;
}

const liveEqualsReviewed = ruleFor(work, {
  name: 'live-equals-reviewed',
  memory: { landed: null, twin: null, expected: null, orLater: false, rollback: false } as Hashes,
  remember({ landed, twin, expected, orLater, rollback }, step) {
    const { event } = step;
    const found = event.type === 'surveyed' && event.included ? event.live : null;
    return {
      landed: event.type === 'landed' || event.type === 'merged' ? event.commit : landed,
      twin: event.type === 'merged' ? event.sameTreeAs : event.type === 'landed' ? null : twin,
      expected: deployed(step) ?? found ?? (event.type === 'verified' ? null : expected),
      orLater: ordered(step, 'verify') ? event.policy.release === 'merge' : orLater && event.type !== 'verified',
      rollback: rollingBack(rollback, step),
    };
  },
  always(step, { landed, twin, expected, orLater, rollback }) {
    const { event, before, after } = step;
    const built = deployed(step);
    const reviewed = after.context.approval?.commit;
    if (built && !rollback && (built !== landed || (built !== reviewed && twin !== reviewed))) {
      return `${built} is built, but ${landed} landed and ${reviewed} was reviewed.`;
    }
    const { live } = after.context;
    if (live === null || live === before.context.live) return null;
    const reported = event.type === 'verified' ? event.live : null;
    // Where landing deploys, Pawl builds nothing, and any commit that contains the landed one will do.
    const contains = orLater && event.type === 'verified' && event.included;
    const one = !rollback && live.commit === reported && (contains || live.commit === expected);
    return !one && `${live.commit} is shown as deployed, but ${expected} was built and production reports ${reported}.`;
  },
});

const deployedNeedsEvidence = ruleFor(work, {
  name: 'deployed-needs-evidence',
  always({ event: { type, actor }, before: { context: was }, after: { state, context: now } }) {
    const approved = now.approval !== null && now.approval !== was.approval && now.approval !== was.setAside?.approval;
    const live = now.live !== null && now.live !== was.live;
    if (approved && !(type === 'reviewed' && ['runner', 'system'].includes(actor)))
      return `${actor}'s ${type} approves.`;
    if (live && !(type === 'verified' && actor === 'system')) return `${actor}'s ${type} makes it deployed.`;
    // A rollback waits there too, and deploys nothing of the item's.
    if (state === 'approved' && now.approval === null && now.production.purpose !== 'rollback')
      return 'It is approved, with no approval.';
    return now.resolution?.kind === 'deployed' && now.live === null && 'It ended as deployed, with nothing live.';
  },
});

interface History {
  /** Commits in the order of their first push, which is their order on the branch. */
  readonly pushed: readonly string[];
  readonly verified: Commit;
  /** The items for which the owner has ordered production to go back. */
  readonly excused: readonly string[];
}

const noSilentRollback = ruleFor(work, {
  name: 'no-silent-rollback',
  shared: true,
  memory: { pushed: [], verified: null, excused: [] } as History,
  remember(memory, step) {
    const { stream, event, before, after } = step;
    const order = ordered(step, 'push');
    const push = order?.pull ? undefined : order?.commit;
    let { pushed, verified, excused } = memory;
    if (event.type === 'branch-moved') pushed = pushed.filter((commit) => commit !== before.context.change?.commit);
    if (push && !pushed.includes(push)) pushed = [...pushed, push];
    if (event.type === 'verified' && event.live === before.context.production.target) {
      if (event.healthy !== false || before.context.production.purpose === 'rollback') verified = event.live;
    }
    if (event.actor === 'owner' && ['rollback', 'force-deploy'].includes(event.type))
      excused = [...excused, stream].sort();
    else if (!['approved', 'deploying'].includes(after.state)) excused = excused.filter((item) => item !== stream);
    return { pushed, verified, excused };
  },
  always(step, { pushed, verified, excused }) {
    const commit = deployed(step);
    if (!commit || verified === null || excused.includes(step.stream)) return null;
    // Merges are heard of in any order, so for a forge's commit only the survey can tell.
    const lacks = pushed.includes(commit)
      ? pushed.indexOf(commit) < pushed.indexOf(verified)
      : step.event.type === 'surveyed' && step.event.behind;
    return lacks && `${commit} is deployed over ${verified}, which it lacks.`;
  },
});

const LEAVES = ['release', 'retry-deploy', 'force-deploy', 'rollback'];

const releasesNeedLeave = ruleFor(work, {
  name: 'within-authority',
  /** The rung that a release needs: any once the owner has given leave, 2 once the default has applied, else 3. */
  memory: 3,
  remember(needed, step) {
    const { type, actor } = step.event;
    if (rewritten(step)) return 3;
    return actor === 'owner' && LEAVES.includes(type) ? 1 : Math.min(needed, type === 'leave-due' ? 2 : 3);
  },
  always(step, needed) {
    const rung = step.event.policy.trust[step.after.context.gate ? 'gate-change' : 'release-production'];
    return ordered(step, 'push') && rung < needed && 'It is pushed without leave.';
  },
});

const rollbackHoldsReleases = ruleFor(desk, {
  name: 'within-authority',
  memory: false,
  remember: (held, { event }) =>
    (event.type === 'lane-wanted' && event.rollback) || (held && event.type !== 'lift-hold'),
  always: (step, held) =>
    held &&
    step.event.type !== 'lift-hold' &&
    sent(step, 'lane-granted') &&
    !step.after.context.lane?.rollback &&
    'A release goes ahead after a rollback, before the owner has lifted the hold.',
});

const stopHolds = ruleFor(work, {
  name: 'stop-holds',
  memory: null as 'pause' | 'cancel' | null,
  remember(stop, { event: { type }, after }) {
    // A family's cancel may end only a child's fix, and leave its failure to the owner.
    if (stop === 'cancel' || (type === 'cancel' && after.state !== 'needs-attention')) return 'cancel';
    return type === 'pause' ? type : ['resume', 'submit', 'rollback'].includes(type) ? null : stop;
  },
  always(step, stop) {
    const { event, before, refusal } = step;
    if (refusal) return null;
    const stops = event.type === 'pause' || event.type === 'cancel';
    if (stops && ['landing', 'deploying'].includes(before.state))
      return `${event.type} is accepted in ${before.state}.`;
    if (!stops && (stop === null || (stop === 'pause' && ['resume', 'rollback'].includes(event.type)))) return null;
    if (event.type === 'claim') return `A claim is granted after ${stop}.`;
    return (
      (ordered(step, 'propose') || ordered(step, 'push') || deployed(step)) &&
      `A release is ordered after ${stop ?? event.type}.`
    );
  },
});

export const releaseRules = [
  rejectedNeverDeploys,
  liveEqualsReviewed,
  deployedNeedsEvidence,
  noSilentRollback,
  releasesNeedLeave,
  rollbackHoldsReleases,
  stopHolds,
];
