// Mending a change that is already out: in a pull request, on the branch, or live.
import { expect, test } from 'vitest';
import { commit, releasing, Story } from './testing/story.ts';

function unhealthy() {
  const story = new Story(releasing);
  story.approve('good', '1');
  story.land('good');
  story.deploy('good', '1');
  story.approve('bad', 'A');
  story.land('bad');
  story.deploy('bad', 'A', { healthy: false });
  return story;
}

function proposed() {
  const story = new Story({ ...releasing, land: 'pull-request' });
  story.approve('fix', 'A');
  story.fact('fix', 'proposed', { number: 1, url: '', head: commit('A') });
  return story;
}

const offered = (story, id) => story.item(id).actions.map(({ name }) => name);

function findNothing(story, id, tip) {
  story.owner(id, 'repair');
  story.report(id, 'built', { base: commit(tip), commit: commit(tip), result: { outcome: 'already-satisfied' } });
  story.review(id);
}

test('a fixer that finds nothing to mend in production leaves the plan and the route open', () => {
  const story = unhealthy();
  findNothing(story, 'bad', 'A');
  expect(offered(story, 'bad')).toEqual(expect.arrayContaining(['rollback', 'replan', 'reroute']));
});

test("a rollback closes the fixer's question, so no answer can turn a fix into a rollback", () => {
  const story = unhealthy();
  story.owner('bad', 'repair');
  story.build('bad', 'B', 'needs-input');
  story.approve('later', 'C');
  story.land('later');
  story.deploy('later', 'C');
  story.owner('bad', 'rollback');
  expect(story.send('owner', 'bad', 'answer', { text: 'Yes.' })).toBe('hasQuestion');
});

test('a diagnosis that cannot start today does not keep the rollback out of reach', () => {
  const story = unhealthy();
  story.policy.budget = { attempts: 1, tokens: null };
  story.owner('bad', 'diagnose');
  expect(story.primary('bad')).toBe('rollback');
  expect(story.item('bad').detail.conversation.at(-1).text).toMatch(/No diagnosis was made: the daily budget/);
});

test("an objection that comes with someone else's push is raised once the push is reviewed", () => {
  const story = proposed();
  const seen = { status: 'open', ci: 'failed', ready: false, objection: 'Red.', head: commit('B'), base: commit('0') };
  const poll = () =>
    story.must('system', 'fix', 'pull-seen', { ...seen, ticket: story.snapshot('fix').context.pull.ticket });
  poll();
  story.owner('fix', 'review-again');
  story.review('fix');
  poll();
  expect([story.item('fix').reason, story.primary('fix')]).toEqual(['checks-failed', 'repair']);
});

test('a merge that was rejected never ends as "no change was needed"', () => {
  const story = proposed();
  story.must('system', 'fix', 'merged', { number: 1, base: commit('0'), commit: commit('B'), sameTreeAs: null });
  story.review('fix', 'rejected');
  findNothing(story, 'fix', 'B');
  expect(story.item('fix').reason).toBe('review-rejected');
  expect(offered(story, 'fix')).toContain('review-again');
  expect(offered(story, 'fix')).not.toContain('rollback');
});

test('a bad deploy keeps attention, and its rollback, while a new plan waits to be started', () => {
  const story = unhealthy();
  story.owner('bad', 'replan');
  story.report('bad', 'drafted', { result: { outcome: 'planned', title: 'a', description: 'b', acceptance: ['c'] } });
  expect(story.item('bad').display).toMatchObject({ attention: true, explanation: expect.stringMatching(/Unhealthy/) });
  expect(offered(story, 'bad')).toContain('rollback');
});

test('an item that is cancelled mid-build shows what had been built', () => {
  const story = new Story();
  story.file('fix');
  const attempt = story.claim('fix');
  story.owner('fix', 'cancel');
  story.report('fix', 'failed', { fault: 'interrupted', detail: '', resetsAt: null, commit: commit('A') }, attempt);
  expect(story.item('fix').detail.change).toEqual({ base: commit('0'), commit: commit('A') });
});

test('work that comes back from an attempt that was taken for lost is shown with it', () => {
  const story = new Story();
  story.file('fix');
  const attempt = story.claim('fix');
  const stopped = { fault: 'interrupted', detail: '', resetsAt: null };
  story.fail('fix', 'interrupted', { base: null, commit: null });
  story.report('fix', 'failed', { ...stopped, commit: commit('A') }, attempt);
  expect(story.item('fix')).toMatchObject({ reason: 'interrupted', attempts: [{ commit: commit('A') }] });
});

test('the fix of a bad deploy is not split, since no child would answer for the deploy', () => {
  const story = unhealthy();
  story.owner('bad', 'reroute');
  story.report('bad', 'routed', { result: { decision: 'split', children: [{ key: 'a', title: 'a', after: [] }] } });
  expect(story.item('bad')).toMatchObject({ reason: 'invalid-result', children: [] });
  expect(offered(story, 'bad')).toEqual(expect.arrayContaining(['build', 'rollback']));
});

test('a fix that has been in the lane does not make a later release look like the one to roll back to', () => {
  const story = unhealthy();
  story.owner('bad', 'repair');
  story.approve('later', 'C');
  story.land('later');
  story.deploy('later', 'C');
  story.build('bad', 'B');
  story.review('bad');
  story.fact('bad', 'conflicted', { detail: '' });
  story.owner('bad', 'rollback');
  expect(story.item('bad').display.explanation).toMatch(/Nothing was rolled back/);
});

test('what has landed is not work that can be discarded', () => {
  const story = new Story(releasing);
  story.approve('bad', 'A');
  story.wait(1);
  story.land('bad');
  story.deploy('bad', 'A', { healthy: false });
  story.owner('bad', 'repair');
  story.fail('bad', 'engine-down');
  expect(story.send('owner', 'bad', 'discard')).toBe('hasUnlandedWork');
});

test('a rollback lifts a pause, and is offered only once', () => {
  const story = unhealthy();
  story.owner('bad', 'repair');
  story.fail('bad', 'timed-out', { commit: commit('B') });
  story.owner('bad', 'pause');
  story.owner('bad', 'rollback');
  story.report('bad', 'shipped');
  story.verify('bad', '1');
  story.owner('bad', 'repair');
  story.fail('bad', 'engine-down');
  expect(story.send('owner', 'bad', 'rollback')).toBe('hasPrevious');
});

test('a merge is heard of while a new plan waits to be started', () => {
  const story = proposed();
  const objected = { status: 'open', ci: 'passed', ready: false, objection: 'No.', head: commit('A'), base: null };
  story.fact('fix', 'pull-seen', objected);
  story.owner('fix', 'replan');
  story.report('fix', 'drafted', { result: { outcome: 'planned', title: 'a', description: 'b', acceptance: ['c'] } });
  story.must('system', 'fix', 'merged', { number: 1, base: commit('0'), commit: commit('B'), sameTreeAs: null });
  expect(story.item('fix').state).toBe('reviewing');
});
