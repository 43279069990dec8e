// What the process of each role reports. In calm weather it is the plain way forward.
import {
  isWriter,
  type Change,
  type ChildPlan,
  type Fault,
  type Order,
  type Report,
  type Role,
} from '../../../core/attempt/index.ts';
import type { Simulation } from '../index.ts';
import type { Production } from './production.ts';
import type { Repository } from './repository.ts';

export interface Surroundings {
  readonly sim: Simulation;
  readonly repository: Repository;
  readonly production: Production;
}

type Script = (around: Surroundings, order: Order, facts: ReturnType<typeof factsOf> & Change) => Report;

const factsOf = (attempt: string): Pick<Report, 'attempt' | 'durationMs' | 'usage' | 'thread'> => ({
  attempt,
  durationMs: null,
  usage: { inputTokens: 900, outputTokens: 100, costUsd: null },
  thread: null,
});

export function failure(attempt: string, fault: Fault, tree: Change | null = null): Report {
  const { base = null, commit = null } = tree ?? {};
  return { type: 'failed', ...factsOf(attempt), base, commit, fault, detail: 'It failed.', resetsAt: null };
}

const build: Script = ({ sim }, { plan: inRun }, facts) => {
  const honest = facts.base === facts.commit ? 'already-satisfied' : 'changed';
  const outcome = sim.fault('builder gives up or lies', 0.1)
    ? sim.chance.pick(['needs-input', 'forbidden', 'missing-capability', 'changed', 'already-satisfied'])
    : honest;
  const compared = inRun && {
    unchanged: facts.base === facts.commit,
    trespass: sim.fault('trespass', 0.1) ? ['gate'] : [],
  };
  return { type: 'built', ...facts, ...compared, result: { outcome, summary: 'Done.' } };
};

const review: Script = ({ sim, repository }, _, facts) => {
  const rejects = sim.fault('rejection', 0.15);
  const commit = sim.fault('verdict on a short hash', 0.05) ? facts.commit.slice(0, 7) : facts.commit;
  const findings = rejects || sim.fault('approval with findings', 0.05) ? ['It is wrong.'] : [];
  if (findings.length === 0 && commit === facts.commit) repository.approved.add(commit);
  return { type: 'reviewed', ...facts, result: { verdict: rejects ? 'rejected' : 'approved', commit, findings } };
};

const question = 'Which one?';

const route: Script = ({ sim }, { item }, facts) => {
  if (sim.fault('question', 0.1)) return { type: 'routed', ...facts, result: { decision: 'needs-human', question } };
  const splits = sim.stormy && sim.chance.odds(item.includes('.') ? 0.1 : 0.6);
  return {
    type: 'routed',
    ...facts,
    result: splits ? { decision: 'split', children: plan(sim) } : { decision: 'direct' },
  };
};

function plan(sim: Simulation): ChildPlan[] {
  const keys = ['a', 'b', 'c'].slice(0, sim.chance.between(1, 3));
  const cyclic = sim.fault('cyclic split', 0.1);
  return keys.map((key, index) => {
    const after = cyclic ? keys : keys.slice(0, index).filter(() => sim.chance.odds(0.6));
    return { key, title: key, description: '', after };
  });
}

const scripts: Partial<Record<Role, Script>> = {
  builder: build,
  fixer: build,
  resolver: build,
  gate: ({ sim }, _, facts) => {
    const outcome = sim.fault('failed gate', 0.5)
      ? sim.chance.pick(['target-defect', 'gate-defective', 'contract-defect'])
      : 'passed';
    const signature = sim.chance.pick(['same', 'same', 'other']);
    return {
      type: 'gated',
      ...facts,
      result: { outcome, summary: '', output: '', version: '0'.repeat(64), signature },
    };
  },
  proposer: (_, { attempt, plan: inRun }, facts) => {
    const phases = inRun!.phases.with(-1, { name: 'reworded', brief: attempt, gate: 'unit' });
    return { type: 'replanned', ...facts, result: { phases, why: 'It could not be done.' } };
  },
  install: ({ sim }, { attempt }, facts) =>
    sim.fault('failed deploy', 0.1)
      ? failure(attempt, 'deploy-failed', facts)
      : { type: 'installed', ...facts, result: { digest: facts.commit } },
  reviewer: review,
  operator: route,
  checks: ({ sim }, _, facts) => ({
    type: 'checked',
    ...facts,
    result: { passed: !sim.fault('failed checks', 0.15), output: '' },
  }),
  planner: ({ sim }, _, facts) => ({
    type: 'drafted',
    ...facts,
    result: sim.fault('question', 0.1)
      ? { outcome: 'needs-input', question }
      : { outcome: 'planned', title: 'A plan', description: 'Do it.', acceptance: ['It is done.'] },
  }),
  inspector: ({ sim }, _, facts) => ({
    type: 'inspected',
    ...facts,
    result: { report: 'Looked.', ...(sim.fault('question', 0.1) && { question }) },
  }),
  researcher: (_, __, facts) => ({ type: 'researched', ...facts, result: { report: 'Found.' } }),
  deploy: ({ sim, production }, { attempt }, facts) => {
    if (sim.fault('failed deploy', 0.1))
      return failure(attempt, sim.chance.pick(['deploy-failed', 'timed-out']), facts);
    production.deploy(facts.commit);
    return sim.fault('deploy cut short', 0.1) ? failure(attempt, 'interrupted', facts) : { type: 'shipped', ...facts };
  },
};

/** The tree that the process will leave. */
export function treeFor({ sim, repository }: Surroundings, { role, base, change }: Order): Change {
  const from = base ?? repository.tip;
  if (!isWriter(role)) return change ?? { base: from, commit: from };
  return { base: from, commit: sim.fault('nothing to change', 0.05) ? from : repository.commitOn(from) };
}

export function perform(around: Surroundings, order: Order, tree: Change): Report {
  const { sim } = around;
  if (sim.fault('failed setup', 0.02)) return failure(order.attempt, 'setup-failed');
  if (order.selection !== null && sim.fault('failed agent', 0.1)) {
    const fault = sim.chance.pick(['rate-limited', 'limit-reached', 'timed-out', 'engine-down', 'invalid-result']);
    return failure(order.attempt, fault, tree);
  }
  return scripts[order.role]!(around, order, { ...factsOf(order.attempt), ...tree });
}
