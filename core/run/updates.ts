import { amendLast, ordered, type Selection } from '../attempt/index.ts';
import type { Policy } from '../policy.ts';
import type { Reason } from '../work/ways-out.ts';
import { phaseOf, repairOf, type Repair, type Run } from './context.ts';
import type { RunEvent } from './events.ts';
import { contractOf, flawInProposal, keptUnder } from './plan.ts';
import { gateIncident } from './protocol.ts';

export const submit = (run: Run, { id, title, requestHash, phases, actor, at }: RunEvent<'submit'>): Run => ({
  ...run,
  id,
  title,
  requestHash,
  phases,
  by: actor,
  filedAt: at,
});

export const next =
  (role: Run['next']) =>
  (run: Run): Run => ({ ...run, next: role });

export const wantSlot = (run: Run): Run => ({ ...run, tickets: run.tickets + 1, slot: run.tickets + 1, wait: null });

export const noteWait = (run: Run, { wait }: RunEvent<'slot-deferred'>): Run => ({ ...run, wait });

export function selectionFor(run: Run, { roles, resolvers }: Policy): Selection | null {
  if (run.next === 'gate') return null;
  return (run.next === 'resolver' ? resolvers[run.rung]?.selection : roles[run.next]) ?? roles.builder;
}

export function orderNext(run: Run, { at, revision, policy }: RunEvent): Run {
  const attempt = ordered(`${run.id}-a${run.attempts.length + 1}`, run.next, selectionFor(run, policy), at, revision);
  return { ...run, wait: null, attempts: [...run.attempts, attempt] };
}

const failed = (run: Run, reason: Reason, detail: string): Run => ({ ...run, failure: { reason, detail } });

const refused = (run: Run, reason: Reason, detail: string): Run =>
  failed(amendLast(run, { outcome: reason }), reason, detail);

const said = (run: Run, by: string, kind: 'question' | 'answer' | 'revision', text: string, at: number): Run => ({
  ...run,
  conversation: [...run.conversation, { by, kind, text, at }],
});

export const adoptTree = (run: Run, { base, commit }: RunEvent<'built'>): Run => ({
  ...run,
  head: { base, commit },
  next: 'gate',
});

export const recordTrespass = (run: Run, { trespass = [] }: RunEvent<'built'>): Run =>
  refused(run, 'forbidden', `The change was refused, since it alters what a gate protects: ${trespass.join(', ')}.`);

export const recordQuestion = (run: Run, { base, commit, result, at }: RunEvent<'built'>): Run =>
  failed(
    said({ ...run, head: { base, commit } }, run.next, 'question', result.summary, at),
    'needs-input',
    result.summary,
  );

export const recordDecline = (run: Run, { result }: RunEvent<'built'>): Run =>
  failed(run, result.outcome as Reason, result.summary);

export const recordFalseResult = (run: Run, { result }: RunEvent<'built'>): Run =>
  refused(run, 'invalid-result', `The worker reported "${result.outcome}", which its tree does not bear out.`);

export const recordFault = (run: Run, { fault, detail }: RunEvent<'failed'>): Run => failed(run, fault, detail);

export const answer = (run: Run, { actor, text, at }: RunEvent<'answer'>): Run => said(run, actor, 'answer', text, at);

export function checkpoint(run: Run, { at }: RunEvent): Run {
  const passed = { ...run.head!, contract: contractOf(phaseOf(run)), at };
  const checkpoints = [...run.checkpoints, passed];
  return { ...amendRepair(run, { open: false }), checkpoints, next: 'builder', rung: 0, defect: null };
}

export function noteDefect(run: Run, { result: { outcome, summary, output, signature } }: RunEvent<'gated'>): Run {
  return { ...run, defect: { kind: outcome, summary, output, signature } };
}

type Setback = RunEvent<'gated' | 'built' | 'failed'>;

/** The rung whose turn it is, or null if the budget is empty. One that made no progress gives way to the next. */
export function rungAfter(run: Run, event: Setback): number | null {
  const writer = run.attempts.findLast(({ role }) => role !== 'gate');
  const resolved = run.defect?.kind === 'target-defect' && writer?.role === 'resolver';
  const untried = event.type === 'failed' && event.fault === 'rate-limited';
  const stalled = resolved && !untried && (event.type !== 'gated' || event.result.signature === run.defect.signature);
  const first = run.rung + (stalled ? 1 : 0);
  const rung = event.policy.resolvers.findIndex(
    ({ calls }, index) => index >= first && (run.calls[index] ?? 0) < calls,
  );
  return rung === -1 ? null : rung;
}

/** The call is paid for in the commit that decides on it, so no crash can refund it. */
export function reserveCall(run: Run, event: Setback): Run {
  const rung = rungAfter(run, event)!;
  const calls = event.policy.resolvers.map((_, index) => (run.calls[index] ?? 0) + (index === rung ? 1 : 0));
  return { ...run, rung, calls, next: 'resolver' };
}

export function exhaust(run: Run, event: Setback): Run {
  const last = event.type === 'failed' ? ` The last one: ${event.detail}` : '';
  const detail = `The gate "${phaseOf(run).gate}" still fails, and each resolver has stalled or used its calls.${last}`;
  return failed({ ...run, next: 'gate' }, 'budget-exhausted', detail);
}

export const newEpoch = (run: Run): Run => ({ ...run, epoch: run.epoch + 1, calls: [], rung: 0, defect: null });

export function awaitIncident(run: Run, { result }: RunEvent<'gated'>): Run {
  const incident = gateIncident(result.version);
  const repair = { gate: phaseOf(run).gate, incident, artifact: null, open: true };
  const others = run.repairs.filter((earlier) => earlier.incident !== incident);
  return { ...run, repairs: [...others, repair], links: [...new Set([...run.links, incident])] };
}

function amendRepair(run: Run, change: Partial<Repair>): Run {
  const current = repairOf(run);
  return { ...run, repairs: run.repairs.map((repair) => (repair === current ? { ...repair, ...change } : repair)) };
}

export const noteRepair = (run: Run, { artifact }: RunEvent<'gate-repaired'>): Run => amendRepair(run, { artifact });

export const recordAbandonment = (run: Run, { incident }: RunEvent<'gate-abandoned'>): Run =>
  failed(
    amendRepair(run, { open: false }),
    'dependency-lost',
    `The gate "${phaseOf(run).gate}" is broken, and ${incident}, which was to mend it, has ended.`,
  );

export function recordProposal(run: Run, { result: { phases, why } }: RunEvent<'replanned'>): Run {
  const voids = run.phases
    .slice(keptUnder(phases, run.checkpoints).length, run.checkpoints.length)
    .map(({ name }) => name);
  const proposal = { number: run.proposals.length + 1, before: run.phases, phases, why, voids, decision: null };
  return { ...run, proposals: [...run.proposals, proposal] };
}

export const recordUnsoundProposal = (run: Run, { result, policy }: RunEvent<'replanned'>): Run =>
  refused(
    run,
    'invalid-result',
    `The proposal was refused: ${flawInProposal(result.phases, run.phases, policy.gates)}.`,
  );

export function recordDecision(run: Run, event: RunEvent<'approve' | 'reject-with-feedback' | 'reject-and-fail'>): Run {
  const decision = { kind: event.type, text: 'text' in event ? event.text : '', at: event.at };
  return { ...run, proposals: run.proposals.with(-1, { ...run.proposals.at(-1)!, decision }) };
}

export const passFeedback = (run: Run, { actor, text, at }: RunEvent<'reject-with-feedback' | 'revise'>): Run =>
  said(run, actor, 'revision', text, at);

/** The run resumes from the last checkpoint that the new plan leaves standing. */
export function adoptPlan(run: Run): Run {
  const { phases } = run.proposals.at(-1)!;
  const checkpoints = keptUnder(phases, run.checkpoints);
  const last = checkpoints.at(-1);
  return {
    ...run,
    phases,
    checkpoints,
    head: last ? { base: last.base, commit: last.commit } : null,
    next: 'builder',
  };
}

export const end = (run: Run, { at }: RunEvent): Run => ({ ...run, endedAt: at });

export const changeId = ({ id }: Run): string => `${id}.change`;

export const linkChange = (run: Run): Run => ({ ...run, links: [...run.links, changeId(run)] });

export const setArchived = (run: Run, { type }: RunEvent<'archive' | 'reactivate'>): Run => ({
  ...run,
  archived: type === 'archive',
});
