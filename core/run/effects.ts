import { accountOf, liveAttempt, type Order, type Task } from '../attempt/index.ts';
import { attemptEffects } from '../attempt/protocol.ts';
import { toDesk } from '../desk/protocol.ts';
import type { Letter } from '../machine/index.ts';
import { toWork } from '../work/events.ts';
import { filingOf } from '../work/filing.ts';
import { phaseOf, repairOf, type Run } from './context.ts';
import type { RunEvent } from './events.ts';
import { changeId, selectionFor } from './updates.ts';

/** A run waits its turn as work of the default priority that has begun. */
const RANK = 120;

export const effects = {
  ...attemptEffects,
  launch: { target: 'runner', data: orderOf },
  askForSlot: { letters: askForSlot },
  reportBrokenGate: { letters: reportBrokenGate },
  reportPassedGate: { letters: reportCrossing('gate-passed') },
  reportFailedGate: { letters: reportCrossing('gate-failed') },
  reportEnd: { letters: reportEnd },
  handOver: { letters: handOver },
};

function askForSlot(run: Run, { policy }: RunEvent): Letter[] {
  const selection = selectionFor(run, policy);
  const account = selection && accountOf(selection);
  return toDesk({
    type: 'slot-wanted',
    item: run.id,
    ticket: run.slot!,
    rank: RANK,
    metered: selection !== null,
    urgent: false,
    account,
  });
}

function orderOf(run: Run): Order {
  const { id, role, selection } = liveAttempt(run)!;
  const plan = { phases: run.phases, current: run.checkpoints.length };
  return {
    attempt: id,
    item: run.id,
    role,
    selection,
    base: run.head?.base ?? null,
    change: run.head,
    task: taskOf(run),
    plan,
  };
}

function taskOf(run: Run): Task {
  const { name, brief } = phaseOf(run);
  const { defect, proposals } = run;
  return {
    title: `${run.title}: ${name}`,
    description: brief,
    acceptance: [],
    conversation: run.conversation,
    summary: run.next === 'proposer' ? (proposals.at(-1)?.why ?? null) : null,
    trouble: defect && { reason: defect.kind, detail: defect.summary, findings: [defect.output] },
    untrusted: null,
    plain: false,
  };
}

function reportBrokenGate(run: Run, { result: { version, summary } }: RunEvent<'gated'>): Letter[] {
  const { incident: id, gate } = repairOf(run)!;
  return [toWork(id, { type: 'gate-broken', id, run: run.id, gate, version, summary })];
}

function reportCrossing(type: 'gate-passed' | 'gate-failed'): (run: Run, event: RunEvent, before: Run) => Letter[] {
  return ({ id }, _, before) => {
    const repair = repairOf(before);
    return repair ? [toWork(repair.incident, { type, run: id, artifact: repair.artifact! })] : [];
  };
}

function reportEnd({ id, repairs }: Run): Letter[] {
  return repairs.map(({ incident }) => toWork(incident, { type: 'run-ended', run: id }));
}

/** Gates are not a review. What a run made goes the ordinary way from here. */
function handOver(run: Run): Letter[] {
  const id = changeId(run);
  const description = run.phases.map(({ name, brief }) => `## ${name}\n\n${brief}`).join('\n\n');
  const filing = filingOf({
    kind: 'intent',
    title: run.title,
    description,
    source: { kind: 'run', ref: run.id, details: {} },
  });
  return [toWork(id, { type: 'handed-over', id, filing, gaps: [], ...run.head! })];
}
