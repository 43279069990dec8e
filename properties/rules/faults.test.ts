// A rule that nothing can break proves nothing. Each is shown a table with the very fault that it is there for.
import { expect, test } from 'vitest';
import { desk } from '../../core/desk/index.ts';
import { explore, withMachine } from '../../core/machine/check/index.ts';
import { compile } from '../../core/machine/compile.ts';
import { run } from '../../core/run/index.ts';
import { signal } from '../../core/signal/index.ts';
import { ladder, question } from '../../core/trust/index.ts';
import { work } from '../../core/work/index.ts';
import { rules, worlds } from './index.ts';

const amend = ({ table }, kind, name, change) =>
  compile({ ...table, [kind]: { ...table[kind], [name]: { ...table[kind][name], ...change } } });
const guard = (name, answer) => amend(work, 'guards', name, { test: () => answer });

/** A desk that is misinformed about every event. */
const misled = (twist) =>
  compile({
    ...desk.table,
    rows: desk.table.rows.map((row) => ({
      ...row,
      update: [row.update].flat().map((update) => (context, event) => update(context, { ...event, ...twist(event) })),
    })),
  });
const policy = (change) => misled((event) => ({ policy: { ...event.policy, ...change } }));

const passing = (machine, name) => amend(machine, 'guards', name, { test: () => true });

const rewritten = ({ table }, on, change) =>
  compile({ ...table, rows: table.rows.map((row) => (row.on === on ? change(row) : row)) });
const joinsFromAnywhere = rewritten(signal, 'join', (row) => ({ ...row, from: 'seen' }));
const latestSeverity = (item, { sighting: { severity } }) => ({ ...item, monitored: { ...item.monitored, severity } });
const forgetsSeverity = rewritten(work, 'signal-joined', (row) => ({
  ...row,
  update: row.update && [row.update, latestSeverity].flat(),
}));

const faults = [
  ['rejected-never-deploys', 'a rejection counts as an approval', 'taking over', guard('rejects', false)],
  ['stale-changes-nothing', "any pull request's merge will do", 'merged by a person', guard('itsPull', true)],
  [
    'live-equals-reviewed',
    'whatever a person merges is deployed',
    'merged by a person',
    guard('mergedUnreviewed', false),
  ],
  ['live-equals-reviewed', 'whatever production reports will do', 'deploying', guard('notLive', false)],
  [
    'deployed-needs-evidence',
    'a drag on the board can review',
    'building',
    amend(work, 'events', 'reviewed', { by: ['runner', 'board'] }),
  ],
  [
    'deployed-needs-evidence',
    'the owner can verify',
    'deploying',
    amend(work, 'events', 'verified', { by: ['system', 'owner'] }),
  ],
  ['no-silent-rollback', 'a retry may be behind', 'two releases', guard('wouldGoBack', false)],
  ['one-launch-per-attempt', 'a second runner may claim', 'building', guard('unclaimed', true)],
  ['no-uninvited-attempt', 'repairs never run out', 'building', guard('mayRepair', true)],
  ['stale-changes-nothing', "any attempt's report will do", 'building', guard('endsLiveAttempt', true)],
  ['stale-changes-nothing', "any order's answer will do", 'rebasing', guard('forItsOrder', true)],
  ['replay-is-idempotent', 'a repeated report is taken for a late one', 'building', guard('isLate', true)],
  [
    'offered-is-accepted',
    'a guard reads input without saying so',
    'steering',
    amend(work, 'guards', 'sameArtifact', { readsInput: undefined }),
  ],
  [
    'no-dead-end',
    'nothing is ordered on entering a state',
    'rebasing',
    amend(work, 'states', 'integrating', { entry: {} }),
  ],
  ['no-dead-end', 'no failure has a way out', 'building', guard('isWayOut', false)],
  ['stop-holds', 'a paused item asks for a slot', 'steering', guard('active', true)],
  ['work-is-never-lost', "a stopped writer's report is dropped", 'late reports', guard('isLate', false)],
  ['limits-hold', 'the desk has a slot too many', 'two items, one slot', policy({ slots: 2 })],
  ['limits-hold', 'the desk ignores the budget', 'budget', policy({ budget: { attempts: null, tokens: null } })],
  ['limits-hold', 'the desk ignores a rate limit', 'accounts', misled(() => ({ until: 0 }))],
  [
    'limits-hold',
    'a stopped item keeps its slot',
    'building',
    amend(work, 'states', 'needs-attention', { holds: ['slot'] }),
  ],
  [
    'limits-hold',
    'a stopped item keeps the lane',
    'rebasing',
    amend(work, 'states', 'needs-attention', { holds: ['lane'] }),
  ],
  ['blocked-child-surfaces', 'a parent takes no notice', 'family', guard('childStopped', false)],
  ['within-authority', 'no leave is needed', 'building', guard('mayRelease', true)],
  [
    'within-authority',
    'a rollback holds nothing',
    'two releases',
    amend(desk, 'guards', 'isRollback', { test: () => false }),
  ],
  ['history-never-dispatches', 'an imported record can be dispatched', 'records', guard('notHistorical', true)],
  ['within-authority', 'a supervisor decides at rung 2', 'asking about a fix', guard('mayDecide', true)],
  ['within-authority', 'any scope may be claimed', 'asking about a fix', guard('inItsScope', true)],
  ['within-authority', "another question's answer will do", 'asking about a fix', guard('itsQuestion', true)],
  ['within-authority', 'a question survives its scope', 'asking about a fix', guard('outgrown', false)],
  ['within-authority', 'a deadline may be a minute', 'asking about a fix', guard('deadlineInRange', true)],
  ['within-authority', 'a lapsed decision starts a fixer', 'a decision that lapses', guard('writesUndecided', false)],
  ['within-authority', 'a default applies early', 'asking about a fix', passing(question, 'isDue')],
  ['within-authority', 'a remediation is claimed twice', 'remediations', passing(question, 'unclaimed')],
  ['within-authority', 'a class has no ceiling', 'remediations', passing(ladder, 'belowCeiling')],
  ['within-authority', 'a no lifts the allowance', 'the allowance', passing(ladder, 'agreed')],
  ['one-open-incident', 'any incident can free a signal', 'a signal in triage', passing(signal, 'fromItsIncident')],
  ['one-open-incident', 'a signal in one incident may join another', 'two signals, two incidents', joinsFromAnywhere],
  [
    'one-open-incident',
    'a rise in severity is not passed on',
    'a signal in triage',
    amend(signal, 'guards', 'raisesSeverity', { test: () => false }),
  ],
  ['one-open-incident', 'the latest severity stands', 'two signals, two incidents', forgetsSeverity],
  [
    'one-live-generation',
    "any generation's report counts",
    'a run whose code is wrong',
    passing(run, 'endsLiveAttempt'),
  ],
  ['one-live-generation', 'the lease is granted again', 'a run whose code is wrong', passing(run, 'unclaimed')],
  ['resolved-after-gate', 'a pass on an earlier repair counts', 'a broken gate', passing(work, 'onThisRepair')],
  ['resolved-after-gate', 'a replayed artifact counts', 'a broken gate', passing(work, 'attestsThisRepair')],
];

test.each(faults)('%s catches it when %s', (rule, _, name, machine) => {
  const world = withMachine(
    worlds.find((candidate) => candidate.name === name),
    machine,
  );
  const clauses = rules.filter((clause) => clause.name === rule);
  const { counterexamples } = explore(world, clauses, { stopAtFirst: true, maxStates: 200_000 });
  expect(counterexamples.map((found) => found.rule)).toEqual([rule]);
});

test('every rule has a planted fault', () => {
  expect(new Set(faults.map(([rule]) => rule))).toEqual(new Set(rules.map(({ name }) => name)));
});
