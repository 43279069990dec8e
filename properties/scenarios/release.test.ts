// Faults that systems of this kind really have, between an approval and production.
import { expect, test } from 'vitest';
import { commit, releasing, Story } from './testing/story.ts';

const deployed = (story) =>
  story
    .ordered('launch')
    .filter(({ role }) => role === 'deploy')
    .map(({ change }) => change.commit);

test('when the branch moves after approval, what goes live is a commit that was itself reviewed', async () => {
  const story = new Story({ release: 'deploy' });
  story.approve('fix', 'A');
  story.owner('fix', 'release');
  story.fact('fix', 'integrated', { base: commit('1'), commit: commit('B') });
  expect(story.item('fix')).toMatchObject({ state: 'reviewing', reviewedCommit: null });
  story.review('fix');
  story.fact('fix', 'landed', { commit: commit('B') });
  story.deploy('fix', 'B');
  expect(story.ordered('push').map((push) => push.commit)).toEqual([commit('B')]);
  expect(deployed(story)).toEqual([commit('B')]);
  await story.matches('branch-moves');
});

test('a third rebase in one hold of the lane is a conflict, which no fixer is asked to mend', () => {
  const story = new Story(releasing);
  story.approve('fix', 'A');
  for (const name of ['B', 'C']) {
    story.fact('fix', 'integrated', { base: commit('1'), commit: commit(name) });
    story.review('fix');
    story.fact('fix', 'branch-moved');
  }
  story.fact('fix', 'integrated', { base: commit('2'), commit: commit('D') });
  expect([story.item('fix').reason, story.primary('fix'), story.desk.lane]).toEqual([
    'conflict',
    'retry-publish',
    null,
  ]);
});

test("the owner's leave lapses with a new writer", () => {
  const story = new Story({ release: 'deploy' });
  story.approve('fix', 'A');
  story.owner('fix', 'release');
  story.owner('fix', 'revise', { text: 'Rename it.' });
  story.build('fix', 'B');
  story.review('fix');
  expect([story.item('fix').state, story.primary('fix')]).toEqual(['approved', 'release']);
});

test('a deploy that exits 0 while production reports the old hash is not a deployment', async () => {
  const story = new Story(releasing);
  story.approve('fix', 'A');
  story.land('fix');
  story.deploy('fix', '0');
  expect(story.item('fix')).toMatchObject({ reason: 'revision-mismatch', deployedCommit: null });
  await story.matches('revision-mismatch');
});

test('a failed deploy is retried with the same commit and no model', async () => {
  const story = new Story(releasing);
  story.approve('fix', 'A');
  story.land('fix');
  story.survey('fix');
  story.fail('fix', 'deploy-failed');
  story.owner('fix', story.primary('fix'));
  story.deploy('fix', 'A');
  expect(story.roles('fix')).toEqual(['builder', 'reviewer', 'deploy', 'deploy']);
  expect(deployed(story)).toEqual([commit('A'), commit('A')]);
  await story.matches('retry-deploy');
});

test.each([
  ['reports the later commit', { live: commit('B'), included: true }, 'verifying'],
  ['says nothing', { behind: true }, 'needs-attention'],
])('retrying an older deploy does not take production back, when production %s', (_, found, state) => {
  const story = new Story(releasing);
  story.approve('older', 'A');
  story.land('older');
  story.survey('older');
  story.fail('older', 'deploy-failed');
  story.approve('newer', 'B');
  story.land('newer');
  story.deploy('newer', 'B');
  story.owner('older', 'retry-deploy');
  expect(story.ordered('survey').at(-1).lastVerified).toBe(commit('B'));
  story.survey('older', found);
  expect([story.item('older').state, deployed(story)]).toEqual([state, [commit('A'), commit('B')]]);
});

test('a deploy whose ending is unknown keeps the lane until the owner settles it', async () => {
  const story = new Story(releasing);
  story.approve('cut', 'A');
  story.land('cut');
  story.survey('cut');
  story.approve('next', 'B');
  story.fail('cut', 'interrupted');
  story.verify('cut', '0', { answered: false, live: null });
  expect([story.item('cut').reason, story.item('next').state]).toEqual(['deploy-failed', 'approved']);
  story.owner('cut', 'cancel');
  expect(story.item('next').state).toBe('integrating');
  expect(story.item('cut').display.explanation).toMatch(/has landed, and ships with the next deploy/);
  await story.matches('unknown-ending');
});

test('a rollback holds releases until the owner lifts the hold', async () => {
  const story = new Story(releasing);
  story.approve('good', 'A');
  story.land('good');
  story.deploy('good', 'A');
  story.approve('bad', 'B');
  story.land('bad');
  story.deploy('bad', 'B', { healthy: false });
  story.owner('bad', 'rollback');
  story.report('bad', 'shipped');
  story.verify('bad', 'A');
  expect(story.item('bad')).toMatchObject({ deployedCommit: null, display: { deployment: 'rolled-back' } });
  story.approve('next', 'C');
  story.owner('next', story.primary('next'));
  expect([story.item('next').state, deployed(story).at(-1)]).toEqual(['integrating', commit('A')]);
  await story.matches('rollback');
});

test('landing and deploying refuse pause and cancel', () => {
  const story = new Story(releasing);
  story.approve('fix', 'A');
  story.fact('fix', 'integrated', story.snapshot('fix').context.change);
  const refusals = () => ['pause', 'cancel'].map((action) => story.send('owner', 'fix', action));
  expect(refusals()).toEqual(['not-now', 'not-now']);
  story.fact('fix', 'landed', { commit: commit('A') });
  expect(refusals()).toEqual(['not-now', 'not-now']);
});

test('with no deploy configured, work ends as landed and claims no deployment', () => {
  const story = new Story({ ...releasing, release: 'none' });
  story.approve('fix', 'A');
  story.land('fix');
  expect(story.item('fix')).toMatchObject({ resolution: { kind: 'landed' }, deployedCommit: null });
});

function unhealthyUnderRepair() {
  const story = new Story(releasing);
  story.approve('fix', 'A');
  story.land('fix');
  story.survey('fix', { live: commit('0') });
  story.report('fix', 'shipped');
  story.verify('fix', 'A', { healthy: false });
  story.owner('fix', 'repair');
  return story;
}

test('"nothing to change" does not settle a failure in production', () => {
  const story = unhealthyUnderRepair();
  story.report('fix', 'built', { base: commit('A'), commit: commit('A'), result: { outcome: 'already-satisfied' } });
  story.review('fix');
  expect([story.item('fix').reason, story.primary('fix')]).toEqual(['unhealthy', 'rollback']);
});

test('a bad commit is still shown as live, and can be rolled back, while its repair is stuck', () => {
  const story = unhealthyUnderRepair();
  story.fail('fix', 'engine-down');
  expect(story.item('fix').display.deployment).toBe('live');
  story.owner('fix', 'rollback');
  expect(deployed(story).at(-1)).toBe(commit('0'));
});

test('publishing again is no leave to release', () => {
  const story = new Story(releasing);
  story.approve('fix', 'A');
  story.fact('fix', 'publish-failed', { detail: '' });
  story.policy = { ...story.policy, trust: { ...story.policy.trust, 'release-production': 1 } };
  story.owner('fix', 'retry-publish');
  expect(story.primary('fix')).toBe('release');
});

test('an archived item that keeps the lane still asks for attention, and a pause does not free it', () => {
  const story = new Story(releasing);
  story.approve('cut', 'A');
  story.land('cut');
  story.survey('cut');
  story.fail('cut', 'interrupted');
  story.verify('cut', '0', { answered: false, live: null });
  story.owner('cut', 'archive');
  expect(story.send('owner', 'cut', 'pause')).toBe('deployIsOver');
  expect([story.item('cut').display.attention, story.desk.lane.item]).toEqual([true, 'cut']);
});

test("the owner's leave lapses with a writer that is merely tried again", () => {
  const story = new Story();
  const mend = (name) => [story.build('gate', name), story.check('gate'), story.review('gate')];
  story.must('run', 'gate', 'gate-broken', { id: 'gate', run: 'r', gate: 'unit', version: 'v', summary: '' });
  mend('A');
  story.owner('gate', 'release');
  story.fact('gate', 'integrated', { base: commit('1'), commit: commit('1') });
  story.review('gate');
  story.owner('gate', 'retry');
  mend('B');
  expect(story.primary('gate')).toBe('release');
});

test('an item that a person merged, and that has aimed no deploy, has nothing to roll back', () => {
  const story = new Story(releasing);
  story.approve('good', 'A');
  story.land('good');
  story.deploy('good', 'A');
  story.policy = { ...story.policy, land: 'pull-request' };
  story.approve('fix', 'B');
  story.fact('fix', 'proposed', { number: 1, url: '', head: commit('B') });
  story.fact('fix', 'pull-seen', { head: commit('B'), status: 'open', ci: 'passed', ready: true, objection: null });
  story.fact('fix', 'merged', { number: 1, base: commit('A'), commit: commit('C'), sameTreeAs: null });
  story.fail('fix', 'interrupted');
  expect(story.send('owner', 'fix', 'rollback')).toBe('hasPrevious');
});
