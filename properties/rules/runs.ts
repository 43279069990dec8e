// Rules about supervised runs, and the incidents that their gates raise.
import { ruleFor, type Rule, type Step } from '../../core/machine/check/index.ts';
import { run, type RunEvent, type RunSnapshot } from '../../core/run/index.ts';
import { work } from '../../core/work/index.ts';
import { itemsAmong, ordered, same, sent } from './trace.ts';

type RunStep = Step<RunSnapshot, RunEvent>;

interface Lease {
  readonly attempt: string;
  readonly claimed: boolean;
}

const hasEnded = ({ state }: RunSnapshot): boolean => state === 'succeeded' || state === 'failed';

const givesUp = ({ event, effects }: RunStep, lease: Lease): boolean =>
  effects.some(({ type }) => type === 'stop') || ('durationMs' in event && event.attempt === lease.attempt);

/** All of a run but the reports that came too late. */
const standing = ({ state, context }: RunSnapshot): unknown => [
  state,
  { ...context, attempts: context.attempts.map((attempt) => ({ ...attempt, late: null })) },
];

const oneLiveGeneration = ruleFor(run, {
  name: 'one-live-generation',
  memory: null as Lease | null,
  always(step, lease) {
    const { event, before, after, refusal } = step;
    if (refusal) return null;
    const launches = ordered(step, 'launch') !== undefined;
    const held = lease !== null && !givesUp(step, lease);
    if (hasEnded(before)) {
      if (launches || after.state !== before.state) return 'A run went on after its ending.';
    } else if (held && (launches || hasEnded(after))) return 'The worker that held the lease was left running.';
    if (event.type === 'claim' && lease?.claimed) return 'The lease was granted twice.';
    const older = 'attempt' in event && event.attempt !== lease?.attempt;
    return older && !same(standing(before), standing(after)) && 'A generation that lacks the lease changed the run.';
  },
  remember(lease, step) {
    const order = ordered(step, 'launch');
    if (order) return { attempt: order.attempt, claimed: false };
    if (lease === null || givesUp(step, lease)) return null;
    return step.event.type === 'claim' ? { ...lease, claimed: true } : lease;
  },
});

const onlyAGatePasses = ruleFor(run, {
  name: 'resolved-after-gate',
  always: (step) =>
    sent(step, 'gate-passed') &&
    !(step.event.type === 'gated' && step.event.result.outcome === 'passed') &&
    'A run said that a gate had passed which had not.',
});

/** `artifact` is the one that was last signed, and `verified` whether it has been found to be this incident's. */
interface Attestation {
  readonly artifact: string | null;
  readonly verified: boolean;
}

const resolvedAfterGate = ruleFor(work, {
  name: 'resolved-after-gate',
  memory: null as Attestation | null,
  always({ event, before, after }, raised) {
    if (raised === null || after.state !== 'resolved' || before.state === 'resolved') return null;
    const crossed = event.type === 'gate-passed' && event.actor === 'run' && event.artifact === raised.artifact;
    return !(crossed && raised.verified) && 'The incident was resolved, but no run had passed its verified repair.';
  },
  remember(raised, { event, stream }) {
    if (event.type === 'gate-broken') return raised ?? { artifact: null, verified: false };
    if (event.type === 'signed') return { artifact: event.artifact, verified: false };
    return raised && event.type === 'artifact-verified'
      ? { ...raised, verified: event.claims.incident === stream }
      : raised;
  },
});

/** A call is judged when it joins the line, since the owner may lower the budget before it starts. */
const reservesCall = (step: RunStep): boolean =>
  step.after.context.next === 'resolver' && Boolean(sent(step, 'slot-wanted'));

/** It remembers the resolvers that were called since the owner last renewed the budget. */
const runLimits = ruleFor(run, {
  name: 'limits-hold',
  memory: 0,
  always(step, calls) {
    const { event, refusal } = step;
    if (!refusal && 'usage' in event && event.usage && !sent(step, 'tokens-spent')) return 'Tokens went uncounted.';
    const budget = event.policy.resolvers.reduce((sum, rung) => sum + rung.calls, 0);
    return reservesCall(step) && calls >= budget && 'A resolver was called beyond the budget.';
  },
  remember(calls, step) {
    const { event, before } = step;
    const renewed =
      event.type === 'approve' || (event.type === 'retry' && before.context.failure?.reason === 'budget-exhausted');
    return renewed ? 0 : calls + (reservesCall(step) ? 1 : 0);
  },
});

function isStale({ event, before: { context } }: RunStep): boolean {
  if ('ticket' in event) return event.ticket !== context.slot;
  if ('proposal' in event) return event.proposal !== context.proposals.length;
  if ('incident' in event) return !context.links.includes(event.incident);
  return 'attempt' in event && !context.attempts.some(({ id }) => id === event.attempt);
}

const staleForRuns = ruleFor(run, {
  name: 'stale-changes-nothing',
  always: (step) => !step.refusal && isStale(step) && 'A run took a word that was meant for something else.',
});

const blockedForAReason = ruleFor(run, {
  name: 'no-dead-end',
  atRest({ snapshot: { state, context } }, all) {
    const mending = itemsAmong(all).some(
      ({ id, snapshot }) =>
        context.links.includes(id) && snapshot.state !== 'cancelled' && snapshot.context.gate?.verified === false,
    );
    return state === 'blocked' && !mending && 'The run is blocked, but no incident is mending its gate.';
  },
});

export const runRules: Rule[] = [
  blockedForAReason,
  oneLiveGeneration,
  onlyAGatePasses,
  resolvedAfterGate,
  runLimits,
  staleForRuns,
];
