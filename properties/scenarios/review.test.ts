// Faults that systems of this kind really have, around agents and their verdicts.
import { expect, test } from 'vitest';
import { commit, releasing, Story } from './testing/story.ts';

test('the main way: a rejection, a repair, a release and a verified deploy', async () => {
  const story = new Story({ release: 'deploy', hasChecks: true });
  story.file('fix');
  story.build('fix', 'A');
  story.check('fix');
  story.review('fix', 'rejected');
  story.owner('fix', 'repair');
  expect(story.ordered('launch').at(-1)).toMatchObject({
    role: 'fixer',
    change: { commit: commit('A') },
    task: { trouble: { findings: ['It is wrong.'] } },
  });
  story.build('fix', 'B');
  story.check('fix');
  story.review('fix');
  expect(story.item('fix').display).toMatchObject({ attention: true, waitingOn: 'person', deployment: 'none' });
  story.owner('fix', 'release');
  story.land('fix');
  story.deploy('fix', 'B');
  expect(story.item('fix')).toMatchObject({
    state: 'resolved',
    reviewedCommit: commit('B'),
    deployedCommit: commit('B'),
  });
  await story.matches('main-way');
});

test.each([
  ['names another commit', { commit: commit('B') }],
  ['names a shortened hash', { commit: commit('A').slice(0, 12) }],
  ['has findings', { findings: ['Not ready for deployment.'] }],
])('an approval that %s is no verdict', (_, result) => {
  const story = new Story(releasing);
  story.file('fix');
  story.build('fix', 'A');
  story.review('fix', 'approved', result);
  expect(story.item('fix')).toMatchObject({ reason: 'review-failed', reviewedCommit: null });
  expect(story.item('fix').attempts.at(-1).outcome).toBe('invalid-result');
});

test('a reviewer that dies neither approves nor rejects, and costs no builder attempt', async () => {
  const story = new Story({ ...releasing, repairs: 2 });
  story.file('fix');
  story.build('fix', 'A');
  story.fail('fix', 'interrupted');
  expect([story.item('fix').reason, story.primary('fix')]).toEqual(['review-failed', 'review-again']);
  story.owner('fix', 'review-again');
  expect(story.roles('fix')).toEqual(['builder', 'reviewer', 'reviewer']);
  await story.matches('reviewer-dies');
});

test("the first review's result, arriving during the second, is kept as stale and changes nothing", async () => {
  const story = new Story(releasing);
  story.file('fix');
  story.build('fix', 'A');
  const first = story.claim('fix');
  story.fail('fix', 'interrupted');
  story.owner('fix', 'review-again');
  story.claim('fix');
  story.review('fix', 'approved', {}, first);
  expect(story.item('fix')).toMatchObject({ state: 'reviewing', reviewedCommit: null });
  expect(story.item('fix').attempts.map(({ stale }) => stale)).toEqual([false, true, false]);
  await story.matches('stale-review');
});

test('a launch that is not yet confirmed is looked into at its deadline, and one runner gets the claim', async () => {
  const story = new Story();
  story.file('fix');
  story.wait(59_000);
  expect(story.ordered('inspect')).toEqual([]);
  story.wait(1_000);
  const attempt = story.claim('fix');
  expect(story.send('runner', 'fix', 'claim', { attempt, runner: 'twin', until: 0 })).toBe('unclaimed');
  expect(story.fail('fix', 'admission-failed')).toBe('endsLiveAttempt');
  expect([story.ordered('inspect').length, story.ordered('launch').length]).toEqual([1, 1]);
  await story.matches('one-launch');
});

test('a paused item starts no role until it is resumed', async () => {
  const story = new Story();
  story.file('fix');
  story.claim('fix');
  story.owner('fix', 'pause');
  story.build('fix', 'A');
  story.wait(3_600_000);
  expect([story.roles('fix'), story.desk.seated]).toEqual([['builder'], []]);
  story.owner('fix', 'resume');
  expect(story.roles('fix')).toEqual(['builder', 'reviewer']);
  await story.matches('paused');
});

test('automatic repairs are finite', () => {
  const story = new Story({ repairs: 1 });
  story.file('fix');
  for (const name of ['A', 'B']) {
    story.build('fix', name);
    story.review('fix', 'rejected');
  }
  expect(story.roles('fix')).toEqual(['builder', 'reviewer', 'fixer', 'reviewer']);
  expect(story.item('fix').reason).toBe('review-rejected');
});

test('"already satisfied" resolves nothing until the reviewer confirms it on the base', async () => {
  const story = new Story({ ...releasing, hasChecks: true });
  story.file('fix');
  story.build('fix', '0', 'already-satisfied');
  expect(story.item('fix').state).toBe('reviewing');
  story.review('fix', 'approved', { summary: 'The test passes.' });
  expect(story.item('fix')).toMatchObject({
    resolution: { kind: 'already-satisfied', commit: commit('0'), evidence: 'The test passes.' },
    deployedCommit: null,
  });
  await story.matches('already-satisfied');
});

test('fifty items wait for a limited account, spend no attempt, and start when it reopens', () => {
  const builder = { cli: 'codex', model: 'm', effort: 'low', account: 'work', unsafe: false };
  const story = new Story({ roles: { builder }, slots: 1 });
  const waiting = Array.from({ length: 50 }, (_, index) => `item-${index}`);
  for (const id of ['first', ...waiting]) story.file(id);
  story.fail('first', 'rate-limited', { resetsAt: story.now + 3_600_000 });
  story.wait(3_599_999);
  expect(waiting.flatMap(story.roles)).toEqual([]);
  expect(story.item('item-49').display).toMatchObject({ place: 50, until: story.now + 1 });
  story.wait(1);
  expect(story.roles('item-0')).toEqual(['builder']);
});

test('the daily budget holds further attempts back until tomorrow, reviews too', () => {
  const story = new Story({ budget: { attempts: 1, tokens: null } });
  story.file('fix');
  story.build('fix', 'A');
  expect(story.item('fix').display.explanation).toMatch(/review waits for the daily budget/);
  story.wait(86_400_000);
  expect(story.roles('fix')).toEqual(['builder', 'reviewer']);
});

test('archiving stops nothing, and a new failure asks for attention all the same', () => {
  const story = new Story();
  story.file('fix');
  story.owner('fix', 'archive');
  story.build('fix', 'A');
  story.review('fix', 'rejected');
  expect(story.item('fix')).toMatchObject({ archived: true, display: { attention: true } });
});

test("the owner's artifact resolves once: the same again changes nothing, and another is refused", () => {
  const story = new Story();
  story.file('fix');
  story.fail('fix', 'engine-down');
  story.owner('fix', 'resolve', { artifact: 'PR 7' });
  const { context } = story.snapshot('fix');
  story.owner('fix', 'resolve', { artifact: 'PR 7' });
  expect(story.snapshot('fix').context).toBe(context);
  expect(story.send('owner', 'fix', 'resolve', { artifact: 'PR 8' })).toBe('sameArtifact');
});

test('an item that was archived at work still asks to be released', () => {
  const story = new Story();
  story.file('fix');
  story.owner('fix', 'archive');
  story.build('fix', 'A');
  story.review('fix');
  expect(story.item('fix').display.attention).toBe(true);
});

test('a question that the work has gone past can no longer be answered', () => {
  const story = new Story();
  story.file('fix');
  story.build('fix', '0', 'needs-input');
  story.owner('fix', 'submit', { base: commit('0'), commit: commit('A') });
  story.fail('fix', 'interrupted');
  expect(story.send('owner', 'fix', 'answer', { text: 'Yes.' })).toBe('hasQuestion');
});

test.each([
  ['a rejection', 'rejected', {}],
  ['an unsound verdict', 'approved', { findings: ['But no.'] }],
])('%s voids an earlier approval of the same commit', (_, verdict, result) => {
  const story = new Story({ land: 'pull-request' });
  story.approve('fix', 'A');
  story.fact('fix', 'proposed', { number: 1, url: '', head: commit('A') });
  const objection = { status: 'open', ci: 'passed', ready: false, objection: 'No.' };
  story.fact('fix', 'pull-seen', { head: commit('A'), base: commit('0'), ...objection });
  story.owner('fix', 'review-again');
  story.review('fix', verdict, result);
  expect(story.item('fix').reviewedCommit).toBeNull();
  expect(story.send('owner', 'fix', 'retry-publish')).toBeDefined();
});
