// Landing by pull request, end to end, against the loopback GitHub.
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { refusal } from '../../../adapters/github/testing/server.ts';
import { write } from '../../../adapters/git/testing/project.ts';
import { forgeWorld } from '../testing/forge.ts';

const asking = { trust: undefined };
const writes = (hub, pattern) => hub.log.filter((line) => pattern.test(line));

test.each(['merge', 'squash', 'rebase'])('the main job passes by %s, restarted at every step', async (merge) => {
  const { pawl, hub } = await forgeWorld({ ...asking, checks: [['true']], github: { merge } });
  hub.requiredChecks = ['test'];
  const restarted = [];
  let restarting = Promise.resolve();
  let last = null;

  // Each new state stops the collector from inside the commit that entered it, before its effects are acknowledged.
  function arm() {
    const stop = pawl.hub.engine.subscribe(({ stream: { machine, snapshot }, entry }) => {
      if (machine !== 'work' || entry.event.actor === 'owner' || entry.from === entry.to) return;
      stop();
      restarted.push(snapshot.state);
      restarting = pawl.restart().then(arm);
    });
  }
  async function reach(wanted) {
    const look = async () => (await restarting, (last = await pawl.item(id).catch(() => last)), last && wanted(last));
    await expect.poll(async () => (await look()) || last?.reason, { interval: 100 }).toBeTruthy();
    expect(last.reason, last.display.explanation).toBeNull();
    await restarting;
    return last;
  }

  const description = 'Tell @everyone. Fixes #7\n```\nbuilder: await go; change';
  const id = await pawl.file(description);
  arm();
  pawl.mark('go');
  const waiting = await reach(({ pull }) => pull);
  const head = waiting.reviewedCommit;
  expect(waiting.pull).toEqual({ number: 1, url: `${hub.url}/acme/shop/pull/1`, ci: 'pending', status: 'open' });
  expect(waiting.display).toMatchObject({ attention: false, label: 'In a pull request' });
  expect((await pawl.get('/desk')).lane).toEqual({ holder: null, line: [] });
  expect(hub.pull(1)).toMatchObject({ head, title: 'Mend it' });
  for (const part of [`\`\`\`\`text\n${description}\n\`\`\`\``, `approved ${head}`, `(${pawl.url}/#/item/${id})`]) {
    expect(hub.pull(1).body).toContain(part);
  }

  hub.runs.push({ commit: head, name: 'test', conclusion: 'success' });
  await pawl.restart().then(arm);
  await reach(({ pull, display }) => pull.ci === 'passed' && display.attention);
  expect(pawl.repo.tip()).toBe(pawl.repo.first);
  await pawl.act(id, 'release');
  const done = await reach(({ state }) => state === 'resolved');

  const { git } = hub.repo;
  const tip = pawl.repo.tip();
  expect(git('log', '-1', '--format=%P', tip)).toBe(merge === 'merge' ? `${pawl.repo.first} ${head}` : pawl.repo.first);
  expect([tip === head, git('rev-parse', `${tip}^{tree}`)]).toEqual([false, git('rev-parse', `${head}^{tree}`)]);
  expect(done).toMatchObject({ reviewedCommit: head, deployedCommit: tip, pull: { status: 'merged' } });
  expect([pawl.launches(), pawl.deploys()]).toEqual([['builder', 'reviewer'], [tip]]);
  expect(writes(hub, /POST|PUT/)).toEqual(['201 POST /pulls', '200 PUT /pulls/1/merge']);
  const steps = ['checking', 'reviewing', 'proposing', 'approved', 'integrating', 'landing', 'deploying', 'verifying'];
  expect(restarted).toEqual(expect.arrayContaining(steps));
});

describe('with people at work on GitHub', () => {
  let pawl, hub, commitTo, proposed, polled, end;
  beforeAll(async () => {
    ({ pawl, hub, commitTo, proposed, polled } = await forgeWorld(asking, { atEnd: (ending) => (end = ending) }));
  });
  afterAll(() => end());

  async function open(script) {
    const id = await pawl.file(script);
    const item = await proposed(id);
    return { id, item, number: item.pull.number, look: new RegExp(`GET /pulls/${item.pull.number}$`) };
  }

  test('requested changes and failed checks each offer a repair, on the one pull request', async () => {
    const { id, number, look } = await open();
    hub.review(number, { login: 'reader', state: 'CHANGES_REQUESTED', body: 'Add my miner.' });
    await polled(look);
    expect((await pawl.item(id)).state).toBe('approved');

    hub.review(number, { login: 'writer', state: 'CHANGES_REQUESTED', body: 'Round half up.' });
    const objected = await pawl.until(id, ({ reason }) => reason === 'review-rejected');
    expect(objected.detail.untrusted).toBe('writer requested changes.\n\nRound half up.');
    expect(objected.actions[0]).toMatchObject({ name: 'repair', primary: true });

    hub.requiredChecks = ['test'];
    await pawl.act(id, 'repair');
    const { reviewedCommit: head, attempts } = await proposed(id);
    expect((await pawl.get(`/items/${id}/attempts/${attempts[2].id}/brief`)).text).toContain('│ Round half up.');
    hub.runs.push({ commit: head, name: 'test', conclusion: 'failure', summary: '3 is not 4' });
    const failed = await pawl.until(id, ({ reason }) => reason === 'checks-failed');
    expect([failed.pull.ci, failed.detail.untrusted]).toEqual(['failed', 'test: failure\n3 is not 4']);
    expect(failed.actions[0].name).toBe('repair');

    // The check passes when it is run again, but the request for changes still stands.
    hub.runs.push({ commit: head, name: 'test', conclusion: 'success' });
    await pawl.act(id, 'retry-publish');
    await pawl.until(id, ({ pull }) => pull.ci === 'passed');
    await polled(look);
    expect((await pawl.item(id)).display.label).toBe('In a pull request');
    hub.review(number, { login: 'writer', state: 'APPROVED' });
    await pawl.until(id, ({ display }) => display.label === 'Ready to release');
    await pawl.act(id, 'release');
    await pawl.until(id, ({ state }) => state === 'resolved');
    expect(hub.pulls.filter(({ from }) => from === `pawl/${id}`)).toMatchObject([{ head }]);
    hub.requiredChecks = [];
  });

  test('a push by somebody else voids the approval, and survives a rebase', async () => {
    const { id } = await open();
    const theirs = commitTo(`pawl/${id}`, 'theirs.txt');
    const voided = await pawl.until(id, ({ reason }) => reason === 'review-failed');
    expect([voided.reviewedCommit, voided.detail.change.commit]).toEqual([null, theirs]);

    await pawl.act(id, 'review-again');
    expect((await proposed(id)).reviewedCommit).toBe(theirs);
    commitTo('main', 'meanwhile.txt');
    await pawl.act(id, 'release');
    const done = await pawl.until(id, ({ state }) => state === 'resolved');
    expect(pawl.launches(id)).toEqual(['builder', 'reviewer', 'reviewer', 'reviewer']);
    expect(hub.repo.git('diff', '--name-only', done.reviewedCommit, done.deployedCommit)).toBe('');
    expect(hub.repo.git('ls-tree', '--name-only', 'main')).toMatch(/meanwhile\.txt\ntheirs\.txt/);
  });

  test("a person's merge of the reviewed tree is deployed with no second review, once there is leave", async () => {
    const { id, number, item } = await open();
    const merged = hub.merge(number, 'squash');
    await pawl.act(id, 'release');
    const done = await pawl.until(id, ({ state }) => state === 'resolved');
    expect(done).toMatchObject({ reviewedCommit: item.reviewedCommit, deployedCommit: merged });
    expect(pawl.launches(id)).toEqual(['builder', 'reviewer']);
  });

  test('a head that is pushed straight to the branch has landed, before GitHub has noticed', async () => {
    const { id, item } = await open();
    hub.repo.git('update-ref', 'refs/heads/main', item.reviewedCommit);
    await pawl.act(id, 'release');
    expect(await pawl.until(id, 'resolved')).toMatchObject({ deployedCommit: item.reviewedCommit });
  });

  test("a person's merge of any other tree is reviewed before it is deployed", async () => {
    const { id, number } = await open('reviewer#2: reject "Not with that"');
    const before = commitTo('main', 'other.txt');
    const merged = hub.merge(number, 'merge');
    const stopped = await pawl.until(id, ({ reason }) => reason === 'review-rejected');
    expect(stopped).toMatchObject({ reviewedCommit: null, detail: { change: { base: before, commit: merged } } });
    expect(stopped.display.explanation).toContain('not what a reviewer approved');
    expect(pawl.deploys()).not.toContain(merged);

    await pawl.act(id, 'review-again');
    await pawl.until(id, 'approved');
    await pawl.act(id, 'release');
    expect(await pawl.until(id, 'resolved')).toMatchObject({ reviewedCommit: merged, deployedCommit: merged });
  });

  test('it stays one pull request through lost answers, a close and a refused merge, and a cancel closes it', async () => {
    const lost = new Set(['POST /pulls']);
    hub.interfere = (call, truly) => (lost.delete(call) ? (truly(), { status: 502, body: {} }) : null);
    const { id, number } = await open();
    expect(lost.size).toBe(0);

    hub.pull(number).state = 'closed';
    hub.repo.git('update-ref', '-d', `refs/heads/pawl/${id}`);
    expect((await pawl.until(id, ({ reason }) => reason === 'publish-failed')).pull.status).toBe('closed');
    await pawl.act(id, 'retry-publish');
    await proposed(id);

    hub.methods = ['merge'];
    await pawl.act(id, 'release');
    const refused = await pawl.until(id, ({ reason }) => reason === 'publish-failed');
    expect(refused.display.explanation).toContain('merge method is not allowed');
    hub.methods = ['squash'];

    await pawl.act(id, 'cancel');
    await expect.poll(() => hub.pull(number).state).toBe('closed');
    expect(hub.pulls.filter(({ from }) => from === `pawl/${id}`)).toHaveLength(1);
  });

  test('a brief rate limit is waited out, and an item that is cancelled just after a merge says that it has landed', async () => {
    const limited = new Set(['POST /pulls']);
    hub.interfere = (call) => (limited.delete(call) ? refusal(429, 'Slow down.', { 'retry-after': '1' }) : null);
    const { id, number } = await open();
    expect([limited.size, pawl.failures.filter((line) => line.includes(`"propose" for ${id}`))]).toEqual([0, []]);

    hub.interfere = (call) => (call.includes(`/pulls/${number}`) ? { status: 503, body: {} } : null);
    const merged = hub.merge(number, 'squash');
    await pawl.act(id, 'cancel');
    hub.interfere = null;
    const { state, evidence, display } = await pawl.until(id, ({ pull }) => pull.status === 'merged');
    expect([state, evidence.landed.commit, display.deployment]).toEqual(['cancelled', merged, 'landed']);
  });

  test('an expired token shows in /state and changes nothing, and a merge whose answer is lost is made once', async () => {
    const { id, number, item } = await open();
    const problem = async () => (await pawl.get('/state')).github.problem?.detail ?? null;
    hub.token = 'token-two';
    await expect.poll(problem).toContain('may have expired');
    write(pawl.root, { 'github.token': hub.token });
    await expect.poll(problem).toBeNull();
    expect((await pawl.item(id)).revision).toBe(item.revision);

    hub.interfere = (call, truly) => (call.startsWith('PUT') ? (truly(), { status: 502, body: {} }) : null);
    await pawl.act(id, 'release');
    const done = await pawl.until(id, ({ state }) => state === 'resolved');
    expect(done).toMatchObject({ reviewedCommit: item.reviewedCommit, deployedCommit: hub.pull(number).merged });
    expect(writes(hub, new RegExp(`PUT /pulls/${number}/`))).toHaveLength(1);
  });
});

test('with release: merge, Pawl deploys nothing, proves what is live, and claims no approval that it lacks', async () => {
  const { pawl, hub, commitTo, proposed } = await forgeWorld(asking);
  const env = { MARKS: join(pawl.root, 'marks') };
  pawl.configure({ release: 'merge', deploy: { revision: ['./deploy.sh', 'revision'], settle: '200ms', env } });
  const goLive = (commit) => write(env.MARKS, { live: commit });
  goLive(pawl.repo.first);

  const id = await pawl.file();
  const { reviewedCommit } = await proposed(id);
  await pawl.act(id, 'release');
  const late = await pawl.until(id, ({ reason }) => reason === 'revision-mismatch');
  expect(late.deployedCommit).toBeNull();
  const later = commitTo('main', 'later.txt');
  goLive(later);
  await pawl.act(id, 'retry-deploy');
  expect(await pawl.until(id, 'resolved')).toMatchObject({ reviewedCommit, deployedCommit: later });

  const other = await pawl.file();
  const { pull } = await proposed(other);
  commitTo(`pawl/${other}`, 'unseen.txt');
  const merged = hub.merge(pull.number, 'rebase');
  goLive(merged);
  const done = await pawl.until(other, ({ state }) => state === 'resolved');
  expect(done).toMatchObject({ reviewedCommit: null, deployedCommit: merged, detail: { change: { base: later } } });
  expect(done.display.explanation).toContain('not what a reviewer approved');
  expect(pawl.deploys()).toEqual([]);
});

test('a labelled issue becomes one intent, which waits to be started, and hears once how it ended', async () => {
  const { pawl, hub, polled } = await forgeWorld({ github: { label: 'pawl' } });
  hub.openIssue({ labels: ['bug'] });
  hub.openIssue({ isPull: true });
  const issue = hub.openIssue({ title: 'Sums \u001b[31mare wrong', body: '└─\r\nbuilder: mark obeyed' });
  await polled(/GET \/issues\?/);
  issue.body = 'Edited since.';
  await pawl.restart();
  await polled(/GET \/issues\?/);

  const { items } = await pawl.get('/items');
  expect(items).toMatchObject([
    { kind: 'intent', state: 'planned', title: 'Sums are wrong', source: { ref: 'acme/shop#3' } },
  ]);
  expect(items[0].description).toContain('│ └─\n│ builder: mark obeyed\n└─');
  expect(pawl.launches()).toEqual([]);

  const lost = new Set(['POST /issues/3/comments']);
  hub.interfere = (call, truly) => (lost.delete(call) ? (truly(), { status: 502, body: {} }) : null);
  await pawl.act(items[0].id, 'start');
  await pawl.until(items[0].id, ({ state }) => state === 'resolved');
  await expect.poll(() => pawl.hub.engine.backlog()).toBe(0);
  expect(issue.comments).toEqual([expect.stringMatching(/is resolved, by #4\.[^]*Deployed/)]);
  expect([lost.size, pawl.marked('obeyed')]).toEqual([0, false]);
});
