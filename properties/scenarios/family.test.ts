// Faults that systems of this kind really have, in planned work.
import { expect, test } from 'vitest';
import { commit, releasing, Story } from './testing/story.ts';

const child = (key, ...after) => ({ key, title: key, after });
const route = (story, id, result) => story.report(id, 'routed', { result });

function family(children, policy = {}) {
  const story = new Story({ ...releasing, release: 'none', slots: 9, ...policy });
  story.file('goal', { kind: 'intent' });
  story.owner('goal', 'start');
  route(story, 'goal', { decision: 'split', children });
  return story;
}

function finish(story, id, name) {
  route(story, id, { decision: 'direct' });
  story.build(id, name);
  story.review(id);
  story.land(id);
}

test.each([
  ['a cycle', [child('a', 'b'), child('b', 'a')], /cycle/],
  ['a child that waits for itself', [child('a', 'a')], /cycle/],
  ['a child that waits for its parent', [child('a', 'goal')], /not one of its siblings/],
  ['a repeated key', [child('a'), child('a')], /two children/],
  ['51 children', Array.from({ length: 51 }, (_, index) => child(`c${index}`)), /limit is 50/],
])('a split with %s is refused whole', (_, children, why) => {
  expect(family(children).item('goal')).toMatchObject({
    reason: 'invalid-result',
    children: [],
    display: { explanation: expect.stringMatching(why) },
  });
});

test('a family is at most four levels deep', () => {
  const story = family([child('a')]);
  for (const id of ['goal.1', 'goal.1.1', 'goal.1.1.1'])
    route(story, id, { decision: 'split', children: [child('a')] });
  expect(story.item('goal.1.1.1').reason).toBe('invalid-result');
  expect(story.item('goal').reason).toBe('child-blocked');
});

test('with one child done and four stopped, the parent is blocked, with each cause', () => {
  const story = family(['a', 'b', 'c', 'd', 'e'].map((key) => child(key)));
  finish(story, 'goal.1', 'A');
  ['rate-limited', 'timed-out', 'engine-down'].forEach((fault, index) => story.fail(`goal.${index + 2}`, fault));
  route(story, 'goal.5', { decision: 'needs-human', question: 'Which?' });
  expect(story.item('goal')).toMatchObject({
    reason: 'child-blocked',
    display: { job: 'stopped', attention: true },
    family: { counts: { done: 1, blocked: 3, 'waiting-on-person': 1 } },
    detail: { findings: ['b: Rate limited', 'c: Timed out', 'd: Agent unavailable', 'e: Has a question'] },
  });
  expect(story.item('goal.5').display.explanation).toBe('The operator asks: Which?');
});

test('when what a child waits on is cancelled, dropping it lets the family finish', async () => {
  const story = family([child('a'), child('b', 'a')]);
  story.owner('goal.1', 'cancel');
  expect(story.item('goal.2').reason).toBe('dependency-lost');
  expect(story.item('goal.2').actions.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['drop', 'replace', 'cancel']),
  );
  story.owner('goal.2', 'drop');
  finish(story, 'goal.2', 'B');
  expect(story.item('goal').state).toBe('resolved');
  await story.matches('dependency-lost');
});

test("a replacement takes a cancelled child's place for every sibling", () => {
  const story = family([child('a'), child('b', 'a'), child('c', 'a')]);
  story.owner('goal.1', 'cancel');
  story.owner('goal.2', 'replace', { title: 'a, again' });
  expect(['goal', 'goal.2', 'goal.3'].map((id) => story.item(id).state)).toEqual([
    'waiting-on-children',
    'planned',
    'planned',
  ]);
  finish(story, 'goal.4', 'A');
  expect(['goal.2', 'goal.3'].map((id) => story.item(id).state)).toEqual(['routing', 'routing']);
});

test.each([
  ['pause', 'resume'],
  ['archive', 'reactivate'],
])('after %s a family starts nothing new, until %s', (hold, release) => {
  const story = family([child('a'), child('b')], { slots: 1 });
  story.claim('goal.1');
  story.owner('goal', hold);
  route(story, 'goal.1', { decision: 'direct' });
  expect([story.roles('goal.1'), story.roles('goal.2')]).toEqual([['operator'], []]);
  story.owner('goal', release);
  expect(story.roles('goal.1')).toEqual(['operator', 'builder']);
});

test('a builder that runs out moves up a finite list of profiles', () => {
  const stronger = { cli: 'big', model: null, effort: null, account: null, unsafe: false };
  const story = new Story({ escalation: [stronger] });
  story.file('fix');
  expect(story.item('fix').detail.allowances.escalations).toEqual({ used: 0, of: 1, next: stronger });
  story.fail('fix', 'limit-reached');
  expect(story.ordered('launch').at(-1).selection).toEqual(stronger);
  story.fail('fix', 'timed-out');
  expect(story.item('fix').reason).toBe('budget-exhausted');
});

test('an idea becomes a plan in conversation, and nothing builds until it is started', async () => {
  const story = new Story();
  story.owner('idea', 'file', {
    id: 'idea',
    filing: { ...story.snapshot('idea').context.filing, kind: 'intent' },
    gaps: [],
    idea: true,
  });
  story.owner('idea', 'refine');
  story.report('idea', 'drafted', { result: { outcome: 'needs-input', question: 'For whom?' } });
  story.owner('idea', 'answer', { text: 'Admins.' });
  story.report('idea', 'drafted', {
    result: { outcome: 'planned', title: 'Export', description: 'CSV.', acceptance: ['It opens.'] },
  });
  expect(story.item('idea')).toMatchObject({
    state: 'planned',
    title: 'Export',
    detail: { acceptance: ['It opens.'] },
  });
  expect(story.roles('idea')).toEqual(['planner', 'planner']);
  await story.matches('idea');
  story.owner('idea', 'edit', { acceptance: ['It has a header.'] });
  expect(story.item('idea')).toMatchObject({ title: 'Export', detail: { acceptance: ['It has a header.'] } });
});

test('a diagnosis returns the item to where it was', () => {
  const story = new Story();
  story.file('fix');
  story.build('fix', 'A');
  story.review('fix', 'rejected');
  story.owner('fix', 'diagnose');
  story.report('fix', 'inspected', { result: { report: 'The test is flaky.', question: 'Since when?' } });
  expect([story.item('fix').reason, story.primary('fix')]).toEqual(['review-rejected', 'repair']);
  expect(story.item('fix').display.explanation).toMatch(/The inspector asks: Since when\?/);
});

test('research ends in a report, never builds, and can lead to one intent', () => {
  const story = new Story(releasing);
  story.file('why', { kind: 'research' });
  story.fail('why', 'invalid-result');
  expect(story.item('why').actions.map(({ name }) => name)).not.toEqual(expect.arrayContaining(['revise']));
  story.owner('why', 'retry');
  story.report('why', 'researched', { result: { report: 'Because.' } });
  story.owner('why', 'create-intent');
  expect(story.item('why.intent')).toMatchObject({ state: 'planned', description: 'Because.', source: { ref: 'why' } });
  expect(story.send('owner', 'why', 'create-intent')).toBe('unlinked');
});

test('a child that was landing when its parent was cancelled stops as soon as it can', () => {
  const story = family([child('a')]);
  route(story, 'goal.1', { decision: 'direct' });
  story.build('goal.1', 'A');
  story.review('goal.1');
  story.fact('goal.1', 'integrated', story.snapshot('goal.1').context.change);
  story.owner('goal', 'cancel');
  expect(story.item('goal.1').state).toBe('landing');
  story.fact('goal.1', 'branch-moved');
  expect(story.item('goal.1').state).toBe('cancelled');
});

test("reactivating a family does not lift the owner's own pause of a child", () => {
  const story = family([child('a')]);
  story.owner('goal.1', 'pause');
  story.owner('goal', 'archive');
  story.owner('goal', 'reactivate');
  expect(story.item('goal.1').paused).toBe(true);
});

test('a parent whose children are all dropped is cancelled, not resolved', () => {
  const story = family([child('a')]);
  story.owner('goal.1', 'cancel');
  story.owner('goal', 'drop');
  expect(story.item('goal').state).toBe('cancelled');
});

test('a replacement does not wait for what has been dropped, and several stay several tasks', () => {
  const story = family([child('a'), child('b', 'a'), child('c'), child('d', 'a')]);
  for (const id of ['goal.2', 'goal.3', 'goal.1']) story.owner(id, 'cancel');
  story.owner('goal.4', 'drop');
  story.owner('goal', 'replace', { title: 'Once more' });
  const heirs = ['goal.5', 'goal.6'].map(story.item);
  expect(heirs.map(({ state, title, description }) => [state, title, description])).toEqual([
    ['routing', 'b', 'Once more'],
    ['routing', 'c', 'Once more'],
  ]);
});

test('a large family keeps only a few children in line, yet fills every slot and starts them all', () => {
  const ids = Array.from({ length: 20 }, (_, index) => `goal.${index + 1}`);
  const story = family(
    ids.map((key) => child(key)),
    { slots: 6 },
  );
  expect([story.desk.seated.length, story.desk.line.length]).toEqual([6, 2]);
  expect(story.item('goal').family.counts).toMatchObject({ executing: 6, queued: 2, runnable: 12 });
  for (const id of ids) story.fail(id, 'engine-down');
  expect(story.item('goal').family.counts.blocked).toBe(20);
});

test('children that wait for the lane leave the slots to their siblings', () => {
  const ids = ['goal.1', 'goal.2', 'goal.3', 'goal.4'];
  const story = family([child('a'), child('b'), child('c'), child('d')], { slots: 1 });
  const turn = { routing: (id) => route(story, id, { decision: 'direct' }), dispatching: (id) => story.build(id, 'A') };
  turn.reviewing = (id) => story.review(id);
  while (story.desk.seated.length > 0) turn[story.item(story.desk.seated[0].item).state](story.desk.seated[0].item);
  expect(ids.map((id) => story.item(id).state)).toEqual(['integrating', 'approved', 'approved', 'approved']);
});

test('dropping the middle of a chain keeps the rest in order', () => {
  const story = family([child('a'), child('b', 'a'), child('c', 'b'), child('d', 'c')]);
  for (const id of ['goal.2', 'goal.3']) story.owner(id, 'cancel');
  story.owner('goal.4', 'drop');
  expect(story.item('goal.4').state).toBe('planned');
  finish(story, 'goal.1', 'A');
  expect(story.item('goal.4').state).toBe('routing');
});

test('a child that was planned again asks to be started', () => {
  const story = family([child('a')]);
  route(story, 'goal.1', { decision: 'direct' });
  story.fail('goal.1', 'timed-out');
  story.owner('goal.1', 'replan');
  story.report('goal.1', 'drafted', {
    result: { outcome: 'planned', title: 'a', description: 'b', acceptance: ['b'] },
  });
  expect([story.item('goal.1').display.attention, story.primary('goal.1')]).toEqual([true, 'start']);
});

test('an operator whose split was refused is told why, and can be skipped', () => {
  const story = family([child('a', 'a')]);
  story.owner('goal', 'retry');
  expect(story.ordered('launch').at(-1).task.conversation).toMatchObject([{ text: expect.stringMatching(/cycle/) }]);
  story.fail('goal', 'engine-down');
  story.owner('goal', 'build');
  expect(story.roles('goal')).toEqual(['operator', 'operator', 'builder']);
});

test('a child that turns out unhealthy in an archived family can be rolled back', () => {
  const story = family([child('a')], releasing);
  finish(story, 'goal.1', 'A');
  story.owner('goal', 'archive');
  story.survey('goal.1', { live: commit('1') });
  story.report('goal.1', 'shipped');
  story.verify('goal.1', 'A', { healthy: false });
  story.owner('goal.1', 'rollback');
  expect(story.ordered('launch').at(-1)).toMatchObject({ role: 'deploy', change: { commit: commit('1') } });
});

test('a diagnosis needs no whole record, and leaves the failure as it was', () => {
  const story = new Story();
  story.file('fix');
  story.fail('fix', 'engine-down');
  const { filing } = story.snapshot('fix').context;
  story.must('system', 'fix', 'amend', { filing, gaps: [{ name: 'type', detail: '' }] });
  story.owner('fix', 'diagnose');
  story.report('fix', 'inspected', { result: { report: 'It was down.' } });
  expect(story.item('fix').reason).toBe('engine-down');
});
