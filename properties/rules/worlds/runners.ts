// Every way in which an attempt may start and end.
import { isAgent, isWriter, liveAttempt, type Attempt, type Role } from '../../../core/attempt/index.ts';
import { NOW, type Proposal } from '../../../core/machine/check/index.ts';
import { defaultPolicy } from '../../../core/policy.ts';
import type { Work } from '../../../core/work/index.ts';
import { freshCommit, tipOf, type Outside } from './releases.ts';
import { may, type Possibility } from './topics.ts';

export type Ending = readonly [
  topic: Possibility['topic'],
  says: string,
  report: { type: string } & Record<string, unknown>,
];

export const failed = (fault: string, more = {}): Ending[2] => ({
  type: 'failed',
  fault,
  detail: '',
  resetsAt: null,
  ...more,
});
export const built = (outcome: string, tree: object): Ending[2] => ({
  type: 'built',
  ...tree,
  result: { outcome, summary: '' },
});
const noTree = { base: null, commit: null };

export const report = (attempt: string, fields: Ending[2], commit = 'root'): Proposal => ({
  actor: 'runner',
  attempt,
  durationMs: null,
  usage: null,
  thread: null,
  base: commit,
  commit,
  ...fields,
});

export const claim = (attempt: string): Proposal => ({
  type: 'claim',
  actor: 'runner',
  attempt,
  runner: '',
  until: NOW,
});

function writerEndings(base: string, commit: string | undefined): Ending[] {
  const same = { base, commit: base };
  const idle: Ending[] = [
    ['results', 'the writer finds nothing to do', built('already-satisfied', same)],
    ['results', 'the writer claims a change that is not there', built('changed', same)],
    ['results', 'the writer asks a question', built('needs-input', same)],
    ['results', 'the writer is forbidden', built('forbidden', same)],
  ];
  if (commit === undefined) return idle;
  return [
    ['always', 'the writer changes the code', built('changed', { base, commit })],
    [
      'results',
      'the writer says that nothing was needed, yet changes the code',
      built('already-satisfied', { base, commit }),
    ],
    ['faults', 'the writer runs out of turns, half done', failed('limit-reached', { base, commit })],
    ...idle,
  ];
}

function readerEndings(role: Role, commit: string): Ending[] {
  const verdict = (result: object): Ending[2] => ({
    type: 'reviewed',
    result: { verdict: 'approved', commit, findings: [], ...result },
  });
  const checked = (passed: boolean): Ending[2] => ({ type: 'checked', result: { passed, output: '' } });
  const routed = (decision: string, more = {}): Ending[2] => ({ type: 'routed', result: { decision, ...more } });
  const child = (key: string, ...after: string[]): object => ({ key, title: '', description: '', after });
  const plan = { outcome: 'planned', title: '', description: '', acceptance: [] };
  const byRole: Partial<Record<Role, () => Ending[]>> = {
    checks: () => [
      ['always', 'the checks pass', checked(true)],
      ['rejections', 'the checks fail', checked(false)],
      ['verdicts', 'the checks pass on another commit', { ...checked(true), commit: 'another' }],
    ],
    reviewer: () => [
      ['always', 'the reviewer approves', verdict({})],
      ['git', 'the reviewer approves, but releases need leave again', { ...verdict({}), policy: defaultPolicy }],
      ['rejections', 'the reviewer rejects', verdict({ verdict: 'rejected' })],
      ['verdicts', 'the reviewer approves another commit', verdict({ commit: 'another' })],
      ['verdicts', 'the reviewer approves, with findings', verdict({ findings: [''] })],
    ],
    operator: () => [
      ['always', 'the operator sends it to a builder', routed('direct')],
      ['results', 'the operator asks a question', routed('needs-human', { question: '' })],
      ['results', 'the operator splits it in a cycle', routed('split', { children: [child('1', '1')] })],
      [
        'family',
        'the operator splits it in two, one after the other',
        routed('split', { children: [child('1'), child('2', '1')] }),
      ],
    ],
    planner: () => [
      ['always', 'the planner drafts it', { type: 'drafted', result: plan }],
      ['results', 'the planner asks a question', { type: 'drafted', result: { outcome: 'needs-input', question: '' } }],
    ],
    inspector: () => [
      ['always', 'the inspector reports', { type: 'inspected', result: { report: '' } }],
      ['results', 'the inspector asks a question', { type: 'inspected', result: { report: '', question: '' } }],
    ],
    researcher: () => [['always', 'the researcher reports', { type: 'researched', result: { report: '' } }]],
  };
  return byRole[role]?.() ?? [];
}

/** What the live attempt may do, whatever the outside is like. */
export function attemptEvents(work: Work): Possibility[] {
  const live = liveAttempt(work);
  if (live === undefined) return [];
  const { id, role, claimedAt } = live;
  const commit = work.change?.commit ?? 'root';
  const endings: Ending[] = [
    [role === 'deploy' ? 'production' : 'faults', 'it fails to start', failed('admission-failed', noTree)],
    ...readerEndings(role, commit),
  ];
  if (role !== 'deploy') endings.push(['faults', 'it is interrupted', failed('interrupted', noTree)]);
  if (isAgent(role) && claimedAt !== null)
    endings.push(['accounts', 'it is rate limited', failed('rate-limited', noTree)]);
  return [
    may('always', 'a runner claims it', claim(id)),
    may('late', 'it falls silent', { type: 'silent', actor: 'system', attempt: id }),
    may('late', 'it is heard again', { type: 'heard', actor: 'system', attempt: id }),
    may('stale', 'it is called overdue too soon', { type: 'overdue', actor: 'clock' }),
    ...endings.map(([topic, says, fields]) => may(topic, says, report(id, fields, commit))),
  ];
}

/** A writer starts from the branch, and a deploy changes production. */
export function attemptHappenings(work: Work, outside: Outside, landings: number): Possibility<Outside>[] {
  const live = liveAttempt(work);
  if (live === undefined || live.claimedAt === null) return [];
  if (isWriter(live.role)) {
    const base = (work.trouble?.reason === 'conflict' ? undefined : work.change?.base) ?? tipOf(outside);
    const endings = writerEndings(base, freshCommit(work, base, outside, landings));
    return endings.map(([topic, says, fields]) => may(topic, says, report(live.id, fields)));
  }
  if (live.role !== 'deploy') return [];
  const target = work.production.target ?? 'nothing';
  const ending = (fields: Ending[2]): Proposal => report(live.id, fields, target);
  const deployed = { ...outside, live: target };
  return [
    may('always', 'the deploy succeeds', ending({ type: 'shipped' }), deployed),
    may('production', 'the deploy exits 0, and changes nothing', ending({ type: 'shipped' })),
    may('production', 'the deploy fails', ending(failed('deploy-failed'))),
    may('production', 'the deploy is cut short', ending(failed('interrupted'))),
    may('production', 'the deploy is cut short once it is live', ending(failed('interrupted')), deployed),
  ];
}

/** Each way that the attempt under way could end, said of an attempt that the item has never had. */
export function staleReports(work: Work): Possibility[] {
  const commit = work.change?.commit ?? 'root';
  const role = liveAttempt(work)?.role ?? 'builder';
  const endings: Ending[] = [
    ...(isWriter(role) ? writerEndings('root', 'another') : readerEndings(role, commit)),
    ['stale', 'the deploy succeeds', { type: 'shipped' }],
    ['stale', 'it is interrupted', failed('interrupted')],
    ['stale', 'it times out', failed('timed-out')],
  ];
  return [
    may('stale', 'stale: a runner claims it', claim('gone')),
    ...['silent', 'heard'].map((type) =>
      may('stale', `stale: it is ${type}`, { type, actor: 'system', attempt: 'gone' }),
    ),
    ...endings.map(([, says, fields]) => may('stale', `stale: ${says}`, report('gone', fields, commit))),
  ];
}

/** It was stopped, or taken for dead, and its process may yet report. */
export const mayReportLate = ({ claimedAt, outcome, report: first, late }: Attempt): boolean =>
  claimedAt !== null && outcome !== null && late === null && (first === null || first.type === 'failed');

export function lateReports(work: Work): Possibility[] {
  const attempt = work.attempts.findLast(mayReportLate);
  if (attempt === undefined) return [];
  const { id, role } = attempt;
  const commit = work.change?.commit ?? 'root';
  const [, , result] = (isWriter(role) ? writerEndings('root', 'late') : readerEndings(role, commit))[0] ?? [];
  return [
    may('late', 'a result arrives late', report(id, result ?? { type: 'shipped' }, commit)),
    may('late', 'a failure arrives late', report(id, failed('interrupted', noTree))),
  ];
}

const usage = { inputTokens: 1, outputTokens: 0, costUsd: null };

export const withTokens = <T extends Possibility<unknown>>(possibility: T): T =>
  possibility.event?.['usage'] === null ? { ...possibility, event: { ...possibility.event, usage } } : possibility;
