import { createTwoFilesPatch } from 'diff';
import { costOfAttempts, liveAttempt, type Phase } from '../attempt/index.ts';
import {
  actionsOf,
  attemptView,
  bareItem,
  quietDisplay,
  type Display,
  type Item,
  type Listing,
  type Viewer,
} from '../item/index.ts';
import type { Snapshot } from '../machine/index.ts';
import { reasonLabels } from '../work/ways-out.ts';
import { phaseOf, repairOf, type Run } from './context.ts';
import { run as table, type RunState } from './table.ts';

export type RunSnapshot = Snapshot<RunState, Run>;

const needsPerson = ({ state, context }: RunSnapshot): boolean =>
  state === 'paused' || state === 'needs-attention' || liveAttempt(context)?.silent === true;

export function viewRun(snapshot: RunSnapshot, revision: number, viewer: Viewer): Item {
  const { state, context: run } = snapshot;
  return {
    ...bareItem,
    id: run.id,
    kind: 'run',
    title: run.title,
    description: '',
    state,
    reason: state === 'needs-attention' ? run.failure!.reason : null,
    revision,
    source: { kind: run.by, ref: null, details: {} },
    filedAt: run.filedAt,
    archived: run.archived,
    resolution:
      state === 'succeeded' ? { kind: 'gates', at: run.endedAt!, commit: run.head!.commit, evidence: null } : null,
    display: displayOf(snapshot),
    actions: actionsOf(table, snapshot, viewer, needsPerson(snapshot) ? ['approve', 'answer', 'retry', 'cancel'] : []),
    attempts: run.attempts.map((attempt) => attemptView(attempt, viewer.detail)),
    cost: costOfAttempts(run.attempts),
    links: [...run.links],
    run: progressOf(run, viewer),
  };
}

function progressOf(run: Run, { policy, detail }: Viewer): Item['run'] {
  return {
    generation: run.attempts.length,
    holder: liveAttempt(run)?.id ?? null,
    epoch: run.epoch,
    phases: run.phases.map((phase, index) => ({ ...phase, checkpoint: run.checkpoints[index] ?? null })),
    budget: policy.resolvers.map(({ selection, calls }, rung) => ({
      selection,
      used: run.calls[rung] ?? 0,
      of: calls,
    })),
    incident: run.repairs.at(-1)?.incident ?? null,
    artifact: run.repairs.at(-1)?.artifact ?? null,
    proposals: run.proposals.map(({ number, why, voids, decision, before, phases }) => ({
      number,
      why,
      voids: [...voids],
      decision,
      ...(detail && { diff: createTwoFilesPatch('plan', 'plan', textOf(before), textOf(phases)) }),
    })),
  };
}

const textOf = (phases: readonly Phase[]): string =>
  phases.map(({ name, gate, brief }) => `# ${name} (gate: ${gate})\n${brief.trimEnd()}\n`).join('\n');

const labels = { ...reasonLabels, 'budget-exhausted': 'Out of resolver calls', 'dependency-lost': 'Gate not mended' };

const doing = {
  builder: 'A worker is on',
  gate: 'The gate is judging',
  resolver: 'A resolver is mending',
  proposer: 'A new plan is being written for',
};

function displayOf(snapshot: RunSnapshot): Display {
  const { state, context: run } = snapshot;
  const attention = needsPerson(snapshot);
  const lastOutcome = run.attempts.findLast(({ outcome }) => outcome !== null)?.outcome ?? null;
  const base = {
    ...quietDisplay,
    attention,
    lastOutcome,
    label: table.table.states[state]!.label!,
    until: run.wait?.until ?? null,
  };
  const yours = { ...base, stage: 'attention', waitingOn: 'person' } as const;
  switch (state) {
    case 'unsubmitted':
    case 'running':
    case 'resolving': {
      const phase = `phase ${run.checkpoints.length + 1} of ${run.phases.length}, "${phaseOf(run).name}"`;
      const attempt = liveAttempt(run);
      if (!attempt)
        return {
          ...base,
          stage: 'queued',
          job: 'queued',
          waitingOn: 'system',
          label: 'Queued',
          explanation: `It waits for a slot, at ${phase}.`,
        };
      if (attention)
        return {
          ...yours,
          job: 'running',
          tone: 'waiting',
          label: 'Silent',
          explanation: `The attempt at ${phase} has stopped sending heartbeats.`,
        };
      const waitingOn = attempt.selection ? 'agent' : 'system';
      return {
        ...base,
        stage: 'working',
        job: 'running',
        tone: 'active',
        waitingOn,
        since: attempt.claimedAt,
        explanation: `${doing[run.next]} ${phase}.`,
      };
    }
    case 'blocked': {
      const explanation = `The gate "${phaseOf(run).gate}" is broken. The run resumes once ${repairOf(run)!.incident} has mended it.`;
      return { ...base, stage: 'working', job: 'stopped', tone: 'waiting', waitingOn: 'system', explanation };
    }
    case 'paused':
      return {
        ...yours,
        job: 'paused',
        tone: 'waiting',
        explanation: `Proposal ${run.proposals.length} for a new plan waits for your decision.`,
      };
    case 'needs-attention': {
      const label = labels[run.failure!.reason];
      return { ...yours, job: 'stopped', tone: 'bad', label, explanation: `${label}. ${run.failure!.detail}` };
    }
    case 'succeeded': {
      const change =
        run.head!.base === run.head!.commit
          ? 'It changed nothing.'
          : `Its change goes through review and release as ${run.links.at(-1)}.`;
      return {
        ...base,
        goal: 'resolved',
        stage: 'ended',
        tone: 'good',
        explanation: `Every phase passed its gate. ${change}`,
      };
    }
    case 'failed':
      return {
        ...base,
        goal: 'cancelled',
        stage: 'ended',
        tone: 'bad',
        explanation: 'The owner ended it. Nothing of it is released.',
      };
  }
}

export function listRun(snapshot: RunSnapshot): Listing {
  const { id, title, phases, archived, filedAt, endedAt } = snapshot.context;
  const text = [id, title, ...phases.map(({ name }) => name)].join('\n');
  return {
    kind: 'run',
    open: endedAt === null,
    attention: needsPerson(snapshot),
    archived,
    parent: null,
    createdAt: filedAt,
    text,
  };
}
