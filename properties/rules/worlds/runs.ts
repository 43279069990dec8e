// A project with supervised runs in it: their workers and gates, and the incident for a gate that is broken.
import { liveAttempt, ordered, type Attempt, type Phase } from '../../../core/attempt/index.ts';
import { mapLeaves, NOW, type Part, type Standing, type World } from '../../../core/machine/check/index.ts';
import { defaultPolicy } from '../../../core/policy.ts';
import { run, type Run, type RunSnapshot } from '../../../core/run/index.ts';
import { gateIncident } from '../../../core/run/protocol.ts';
import type { Claims } from '../../../core/work/gate/repair.ts';
import type { Work } from '../../../core/work/index.ts';
import { forge } from './forge.ts';
import { project, type Project } from './project.ts';
import type { Outside } from './releases.ts';
import { built, claim, failed, mayReportLate, report, withTokens, type Ending } from './runners.ts';
import { may, type Possibility } from './topics.ts';

export const INCIDENT = gateIncident('v');

const phase = (name: string): Phase => ({ name, brief: '', gate: 'unit' });
const plans = { one: [phase('1')], two: [phase('1'), phase('2')], other: [phase('other')] };

const { builder } = defaultPolicy.roles;
export const rungs = (...calls: number[]): typeof defaultPolicy.resolvers =>
  calls.map((count) => ({ selection: builder, calls: count }));

const gated = (outcome: string, signature = ''): Ending[2] => ({
  type: 'gated',
  result: { outcome, summary: '', output: '', version: 'v', signature },
});

const proposed = (phases: readonly Phase[]): Ending[2] => ({ type: 'replanned', result: { phases, why: '' } });

function endingsOf({ next, head }: Run): Ending[] {
  const [same, changed] = [
    { ...head, unchanged: true },
    { base: 'root', commit: 'made' },
  ];
  if (next === 'gate')
    return [
      ['always', 'the gate passes', gated('passed')],
      ['rejections', 'the code is wrong', gated('target-defect')],
      ['rejections', 'the code is wrong in a new way', gated('target-defect', 'new')],
      ['production', 'the gate is wrong', gated('gate-defective')],
      ['rework', 'the task is wrong', gated('contract-defect')],
    ];
  if (next === 'proposer')
    return [
      ['always', 'another plan is proposed', proposed(plans.other)],
      ['always', 'only the first phase is proposed', proposed(plans.one)],
      ['always', 'the second phase is reworded', proposed([...plans.one, ...plans.other])],
      ['results', 'a gate that does not exist is proposed', proposed([{ ...phase('1'), gate: 'none' }])],
    ];
  return [
    ['always', 'the writer changes the code', built('changed', changed)],
    ['results', 'the writer changes the gate', built('changed', { ...changed, trespass: ['gate'] })],
    ['results', 'the writer finds nothing to do', built('already-satisfied', same)],
    ['results', 'the writer claims a change that is not there', built('changed', same)],
    ['results', 'the writer asks a question', built('needs-input', same)],
    ['results', 'the writer is forbidden', built('forbidden', same)],
  ];
}

const owner = (topic: Possibility['topic'], type: string): Possibility =>
  may(topic, `owner sends ${type}`, { type, actor: 'owner', text: '' });

const decisions = ['approve', 'reject-with-feedback', 'reject-and-fail'];
const system = (type: string, attempt: string): Possibility['event'] => ({ type, actor: 'system', attempt });

function runEvents(id: string, { state, context }: RunSnapshot): Possibility[] {
  const submit = (says: string, phases: readonly Phase[]): Possibility =>
    may('always', says, { type: 'submit', actor: 'owner', id, title: '', requestHash: '', phases });
  if (state === 'unsubmitted')
    return [
      submit('one phase is submitted', plans.one),
      submit('two phases are submitted', plans.two),
      submit('a gate that does not exist is submitted', [{ ...phase('1'), gate: 'none' }]),
    ];

  const endings: Ending[] = [...endingsOf(context), ['faults', 'it is interrupted', failed('interrupted')]];
  const from = (attempt: string, prefix = '', only?: Possibility['topic']): Possibility[] => [
    may(only ?? 'always', `${prefix}a runner claims it`, claim(attempt)),
    may(only ?? 'late', `${prefix}it falls silent`, system('silent', attempt)),
    may(only ?? 'late', `${prefix}it is heard again`, system('heard', attempt)),
    ...endings.map(([topic, says, fields]) => may(only ?? topic, prefix + says, report(attempt, fields))),
  ];
  const [live, late] = [liveAttempt(context), context.attempts.findLast(mayReportLate)];
  const stale = (says: string, event: Possibility['event']): Possibility => may('stale', `stale: ${says}`, event);
  return [
    ...(live ? from(live.id) : []),
    ...(late ? from(late.id, 'late: ', 'late') : []),
    ...from('gone', 'stale: ', 'stale'),
    ...decisions.map((type) => stale(type, { type, actor: 'owner', text: '', proposal: 0 })),
    ...['slot-granted', 'slot-deferred'].map((type) => stale(type, { type, actor: 'desk', ticket: -1, wait: null })),
    ...(live ? ['slot-granted', 'slot-deferred'] : []).map((type) =>
      stale(`${type} again`, { type, actor: 'desk', ticket: context.slot, wait: null }),
    ),
    ...['gate-repaired', 'gate-abandoned'].map((type) =>
      stale(type, { type, actor: 'work', incident: 'gone', artifact: '' }),
    ),
    stale('it is called overdue', { type: 'overdue', actor: 'clock' }),
    ...[...decisions, 'replan', 'revise'].map((type) => owner('rework', type)),
    ...['answer', 'retry'].map((type) => owner('recovery', type)),
    ...['cancel', 'archive', 'reactivate'].map((type) => owner('cancel', type)),
  ];
}

function repairEvents(work: Work): Possibility[] {
  const [live, late] = [liveAttempt(work), work.attempts.findLast(mayReportLate)];
  const ending = (fields: Ending[2]): Possibility['event'] => report(live!.id, fields, work.production.target!);
  const crossing = (type: string): Possibility =>
    may('stale', `stale: ${type}`, { type, actor: 'run', run: 'r', artifact: 'earlier' });
  const answer = (type: string): Possibility =>
    may('stale', `stale: ${type}`, { type, actor: 'system', ticket: -1, artifact: '', detail: '', claims: {} });
  return [
    ...(work.gate
      ? [
          ...['gate-passed', 'gate-failed'].map(crossing),
          ...['signed', 'artifact-verified', 'artifact-refused'].map(answer),
        ]
      : []),
    ...(work.gate?.verified === false
      ? [
          may('stale', 'a run passes too soon', {
            type: 'gate-passed',
            actor: 'run',
            run: 'r',
            artifact: work.gate.artifact,
          }),
        ]
      : []),
    ...(late?.role === 'install'
      ? [may('late', 'late: it is installed', report(late.id, { type: 'installed', result: { digest: '' } }))]
      : []),
    ...(live?.role === 'install'
      ? [
          may('always', 'it is installed', ending({ type: 'installed', result: { digest: '' } })),
          may('stale', 'stale: it is installed', {
            ...ending({ type: 'installed', result: { digest: '' } })!,
            attempt: 'gone',
          }),
          may('production', 'the install fails', ending(failed('deploy-failed'))),
        ]
      : []),
  ];
}

/** An artifact is its claims, spelt out. */
const attesting: NonNullable<World<Outside>['answers']> = {
  sign({ data }) {
    const { ticket, claims } = data as { ticket: number; claims: Claims };
    const signed = (artifact: object): Possibility['event'] => ({
      type: 'signed',
      actor: 'system',
      ticket,
      artifact: JSON.stringify(artifact),
    });
    return [
      { says: 'it is signed', event: signed(claims) },
      { says: "another repair's artifact is replayed", event: signed({ ...claims, incident: 'another' }) },
    ];
  },
  authenticate({ data }) {
    const { ticket, artifact } = data as { ticket: number; artifact: string };
    return [
      {
        says: 'the signature holds',
        event: { type: 'artifact-verified', actor: 'system', ticket, claims: JSON.parse(artifact) },
      },
      { says: 'the signature is false', event: { type: 'artifact-refused', actor: 'system', ticket, detail: '' } },
    ];
  },
};

/** Keeps the role of the last writer, an attempt that may report late, the live one, and the latest proposal. */
function normaliseRun(part: Part, late: boolean): Part {
  const { state, context: all } = part.snapshot as RunSnapshot;
  const live = liveAttempt(all);
  const over = (attempt: Attempt | undefined, id = '', claimedAt: number | null = null): Attempt[] =>
    attempt ? [{ ...ordered(id, attempt.role, null, NOW), claimedAt, outcome: 'over' }] : [];
  const awaited = late ? all.attempts.findLast(mayReportLate) : undefined;
  const kept = [
    ...over(awaited, awaited?.id, NOW).map((attempt) => ({ ...attempt, report: awaited!.report })),
    ...over(all.attempts.findLast((attempt) => attempt !== live && attempt.role !== 'gate')),
    ...(live ? [live] : []),
  ];
  const context: Run = {
    ...all,
    attempts: kept.map((attempt, index) => ({ ...attempt, id: `${all.id}-a${index + 1}` })),
    conversation: [],
    epoch: 1,
    failure: state === 'needs-attention' ? { ...all.failure!, detail: '' } : null,
    proposals: state === 'paused' ? [{ ...all.proposals.at(-1)!, number: 1 }] : [],
  };
  const renamed = (id: unknown): string => context.attempts[kept.findIndex((attempt) => attempt.id === id)]?.id ?? '';
  const memories = mapLeaves(part.memories, (leaf, key) => (key === 'attempt' ? renamed(leaf) : leaf));
  return { ...part, snapshot: { state, context }, memories };
}

export interface Runs extends Project {
  readonly runs?: readonly string[];
  /** Whether anything happens to a run's change once it has been handed over. */
  readonly follows?: boolean;
}

export function withRuns({ runs = ['r'], follows = false, ...given }: Runs): World<Outside> {
  const { topics, except = [] } = given;
  const changes = runs.map((id) => `${id}.change`);
  const items = [INCIDENT, ...changes, ...(given.items ?? [])];
  const base = (given.policy?.land === 'pull-request' ? forge : project)({
    ...given,
    items,
    policy: { gates: ['unit'], ...given.policy },
  });
  const has = (topic: Possibility['topic']): boolean =>
    topic === 'always' || topics === 'all' || topics.includes(topic);
  const chosen = (all: readonly Possibility[]): Possibility[] =>
    all
      .filter(({ topic, says }) => has(topic) && !except.includes(says))
      .map((one) => (has('tokens') ? withTokens(one) : one));
  const isRun = ({ id }: { id: string }): boolean => runs.includes(id);
  const rests = ({ id, snapshot }: Standing): boolean =>
    changes.includes(id) ? !follows : id === INCIDENT && snapshot.state === 'unfiled';

  return {
    ...base,
    bounds: `runs: ${runs.length}; ${base.bounds}`,
    streams: { ...Object.fromEntries(runs.map((id) => [id, run])), ...base.streams },
    events(stream) {
      if (isRun(stream)) return chosen(runEvents(stream.id, stream.snapshot as RunSnapshot));
      const own = stream.id === INCIDENT ? chosen(repairEvents(stream.snapshot.context as Work)) : [];
      return rests(stream) ? [] : [...base.events!(stream), ...own];
    },
    happenings: (stream, outside) => (isRun(stream) || rests(stream) ? [] : base.happenings!(stream, outside)),
    answers: { ...base.answers, ...attesting },
    normalise: (part) => (isRun(part) ? normaliseRun(part, has('late')) : base.normalise!(part)),
    ended: (stream) =>
      isRun(stream)
        ? ['unsubmitted', 'succeeded', 'failed'].includes(stream.snapshot.state)
        : rests(stream) || base.ended!(stream),
    within: () => true,
    describe(stream) {
      if (!isRun(stream)) return base.describe!(stream);
      const { state, context } = stream.snapshot as RunSnapshot;
      const more = { running: context.next, resolving: context.next, 'needs-attention': context.failure?.reason };
      return [state, (more as Partial<Record<string, string>>)[state], context.wait?.why].filter(Boolean).join(' ');
    },
  };
}

export const turn = (id: string, ending: string): string[] => [`${id}: a runner claims it`, `${id}: ${ending}`];

const atGate = (id: string): string[] => [`${id}: one phase is submitted`, ...turn(id, 'the writer changes the code')];
const broken = [...atGate('r'), ...turn('r', 'the gate is wrong')];
const untidy = ['owner sends archive', 'owner sends reactivate'];

export const runWorlds = [
  withRuns({
    name: 'a run whose code is wrong',
    topics: ['tokens', 'rejections', 'results', 'faults', 'stale', 'recovery', 'cancel'],
    except: ['two phases are submitted', ...untidy],
    policy: { resolvers: rungs(2, 1) },
  }),
  withRuns({
    name: 'a run whose task is wrong',
    topics: ['tokens', 'rework', 'results', 'faults', 'stale', 'recovery'],
    opening: ['r: two phases are submitted'],
  }),
  withRuns({
    name: 'a run that is stopped',
    topics: ['tokens', 'late', 'rework', 'cancel', 'faults'],
    except: ['owner sends revise', 'owner sends replan', 'owner sends reject-with-feedback', 'owner sends approve'],
    opening: ['r: one phase is submitted'],
  }),
  withRuns({
    name: 'a broken gate',
    topics: ['production', 'stale', 'recovery', 'cancel'],
    except: [...untidy, 'owner sends diagnose', 'owner sends discard'],
    landings: 2,
    opening: broken,
  }),
  withRuns({
    name: 'a repair that goes wrong',
    topics: ['production', 'results', 'rework', 'cancel'],
    except: [...untidy, 'owner sends revise', 'owner sends discard', 'the task is wrong'],
    opening: broken,
  }),
  withRuns({
    name: 'two runs at a broken gate',
    runs: ['r', 'q'],
    topics: ['production', 'late', 'cancel'],
    except: [...untidy, 'it fails to start', 'owner sends discard'],
    policy: { slots: 9 },
    opening: [
      ...atGate('q'),
      ...broken,
      ...['the writer changes the code', 'the checks pass', 'the reviewer approves'].flatMap((says) =>
        turn(INCIDENT, says),
      ),
    ],
  }),
  withRuns({
    name: 'two runs and a slot',
    runs: ['r', 'q'],
    topics: ['cancel'],
    except: ['two phases are submitted', ...untidy],
    policy: { slots: 1 },
  }),
];
