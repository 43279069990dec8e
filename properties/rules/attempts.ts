// What may start a process, what may be believed of it, and what becomes of its work.
import { isWriter, liveAttempt, type Attempt } from '../../core/attempt/index.ts';
import { ruleFor } from '../../core/machine/check/index.ts';
import { isMessage } from '../../core/machine/index.ts';
import { work, type WorkEvent, type WorkSnapshot } from '../../core/work/index.ts';
import { byPerson, isReport, ordered, same, sent, type WorkStep } from './trace.ts';

const oneLaunchPerAttempt = ruleFor(work, {
  name: 'one-launch-per-attempt',
  /** The attempt that has been launched, and that no runner has claimed yet. */
  memory: null as { attempt: string } | null,
  remember(unclaimed, step) {
    const order = ordered(step, 'launch');
    if (order) return { attempt: order.attempt };
    return step.event.type === 'claim' || !liveAttempt(step.after.context) ? null : unclaimed;
  },
  always(step, unclaimed) {
    const { event, before, refusal } = step;
    const launched = ordered(step, 'launch')?.attempt;
    if (launched && before.context.attempts.some(({ id }) => id === launched)) return `${launched} is launched again.`;
    const granted = event.type === 'claim' && !refusal;
    return (
      granted && event.attempt !== unclaimed?.attempt && `A claim on ${event.attempt}, which is not open, is granted.`
    );
  },
});

/** These actions are about the record, or about stopping. Every other is a person asking for work. */
const UNINVITING = ['pause', 'resume', 'cancel', 'discard', 'archive', 'reactivate', 'edit', 'resolve', 'lift-hold'];

function succeeded(event: WorkEvent): boolean {
  if (event.type === 'built') return ['changed', 'already-satisfied'].includes(event.result.outcome);
  if (event.type === 'checked') return event.result.passed;
  if (event.type === 'reviewed') return event.result.verdict === 'approved';
  return event.type === 'routed' && event.result.decision === 'direct';
}

interface Invitation {
  readonly invited: boolean;
  readonly repairs: number;
  readonly escalations: number;
}

/** An invitation is used up by a claim. It comes from a person, from the step before, or from a finite allowance. */
function invitationAfter(memory: Invitation, { event, before, after }: WorkStep): Invitation {
  const { repairs, escalations } = memory;
  const invite = (invited: boolean): Invitation => ({ ...memory, invited });
  if (after.state === 'needs-attention' || event.type === 'claim') return invite(false);
  if (event.type === 'file' || event.type === 'fix-admitted' || (byPerson(event) && !UNINVITING.includes(event.type)))
    return invite(true);
  // What a person merged is checked and reviewed.
  if (event.type === 'merged') return invite(true);
  // The owner's plan asks for its change to be reviewed, and for one try at a gate that it finds broken.
  if (event.actor === 'run' && before.state === 'unfiled') return invite(true);
  if (event.type === 'cue') return invite(event.cue === 'go');
  if (!isReport(event) || event.attempt !== liveAttempt(before.context)?.id) return memory;
  if (succeeded(event) || after.state !== 'queued') return invite(succeeded(event));
  return event.type === 'failed'
    ? { invited: escalations < event.policy.escalation.length, repairs, escalations: escalations + 1 }
    : { invited: repairs < event.policy.repairs, repairs: repairs + 1, escalations };
}

const noUninvitedAttempt = ruleFor(work, {
  name: 'no-uninvited-attempt',
  memory: { invited: false, repairs: 0, escalations: 0 } as Invitation,
  remember: invitationAfter,
  always(step, memory) {
    const order = ordered(step, 'launch');
    return order && !invitationAfter(memory, step).invited && `Nobody asked for the ${order.role}'s attempt.`;
  },
});

const historyNeverDispatches = ruleFor(work, {
  name: 'history-never-dispatches',
  memory: false,
  remember: (imported, { event }) => imported || event.type === 'import',
  always: (step, imported) =>
    (imported || step.event.type === 'import') &&
    (ordered(step, 'launch') || sent(step, 'slot-wanted')) &&
    'An imported record starts an attempt.',
});

type Ticketed = { readonly ticket: number } | null;

/** The last request of each kind, while it stands. */
interface Requests {
  readonly slot: Ticketed;
  readonly lane: Ticketed;
  readonly order: Ticketed;
  readonly fix: Ticketed;
  /** The pull request as it was last pushed, until it is merged. */
  readonly pull: { readonly ticket: number; readonly number: number } | null;
}

function pullAfter(pull: Requests['pull'], { event }: WorkStep): Requests['pull'] {
  if (event.type === 'proposed' || event.type === 'merge-deferred')
    return { ticket: event.ticket, number: event.number };
  return event.type === 'merged' ? null : pull;
}

function requestsAfter({ slot, lane, order, fix, pull }: Requests, step: WorkStep): Requests {
  const ticketed = (request: unknown): Ticketed | undefined =>
    request === undefined ? undefined : { ticket: (request as { ticket: number }).ticket };
  const given =
    ordered(step, 'integrate') ??
    ordered(step, 'propose') ??
    ordered(step, 'push') ??
    ordered(step, 'survey') ??
    ordered(step, 'verify') ??
    ordered(step, 'sign') ??
    ordered(step, 'authenticate') ??
    ordered(step, 'listen');
  return {
    slot: ticketed(sent(step, 'slot-wanted')) ?? (sent(step, 'slot-freed') ? null : slot),
    lane: ticketed(sent(step, 'lane-wanted')) ?? (sent(step, 'lane-freed') ? null : lane),
    fix: ticketed(sent(step, 'fix-wanted')) ?? (step.after.state === 'asking' ? fix : null),
    pull: pullAfter(pull, step),
    order: ticketed(given) ?? (step.after.state === step.before.state ? order : null),
  };
}

function isStale({ event, before }: WorkStep, { slot, lane, order, fix, pull }: Requests): boolean {
  if (event.type === 'merged') return event.number !== pull?.number;
  if (event.type === 'pull-seen') return event.ticket !== pull?.ticket;
  if ('attempt' in event) return event.attempt !== liveAttempt(before.context)?.id;
  if (!('ticket' in event)) return false;
  if (event.type.startsWith('fix-')) return event.ticket !== fix?.ticket;
  return (
    event.ticket !== (event.type.startsWith('slot-') ? slot : event.type.startsWith('lane-') ? lane : order)?.ticket
  );
}

/** A late report may be kept, and what it used accounted for. */
const apartFromLate = ({ state, context }: WorkSnapshot): unknown => [
  state,
  { ...context, attempts: context.attempts.map((attempt) => ({ ...attempt, late: null })) },
];

const staleChangesNothing = ruleFor(work, {
  name: 'stale-changes-nothing',
  memory: { slot: null, lane: null, order: null, fix: null, pull: null } as Requests,
  remember: requestsAfter,
  always: (step, requests) =>
    !step.refusal &&
    isStale(step, requests) &&
    !(step.effects.every(isMessage) && same(apartFromLate(step.before), apartFromLate(step.after))) &&
    `A stale ${step.event.type} changes the item.`,
});

// The store drops an event whose id it has seen. Reports and answers are harmless a second time even without that.
const replayIsIdempotent = ruleFor(work, {
  name: 'replay-is-idempotent',
  repeats: true,
  always: ({ repeated, event, before, after, effects }) =>
    repeated &&
    ('attempt' in event || 'ticket' in event) &&
    (effects.length > 0 || !same(before, after)) &&
    `A second ${event.type} has an effect of its own.`,
});

const commitsOf = ({ report, late }: Attempt): unknown[] => [report?.commit, late?.commit];

const workIsNeverLost = ruleFor(work, {
  name: 'work-is-never-lost',
  always(step) {
    const { event, before, after } = step;
    if (ordered(step, 'discard') && !(event.type === 'discard' && event.actor === 'owner'))
      return 'Work is discarded unasked.';
    if (ordered(step, 'tidy') && !['resolved', 'cancelled'].includes(after.state))
      return 'An open item loses its workspaces.';
    if (after.context.attempts.length < before.context.attempts.length) return 'An attempt is forgotten.';

    if (!isReport(event) || event.actor !== 'runner' || event.commit === event.base) return null;
    const index = before.context.attempts.findIndex(({ id }) => id === event.attempt);
    const attempt = before.context.attempts[index];
    if (!attempt || !isWriter(attempt.role) || attempt.claimedAt === null || commitsOf(attempt).some(Boolean))
      return null;
    return !commitsOf(after.context.attempts[index]!).includes(event.commit) && `Nothing records ${event.commit}.`;
  },
});

export const attemptRules = [
  oneLaunchPerAttempt,
  noUninvitedAttempt,
  historyNeverDispatches,
  staleChangesNothing,
  replayIsIdempotent,
  workIsNeverLost,
];
