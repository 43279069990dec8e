// What a run refuses and bounds, end to end. The three paths themselves, crashes and all, are `npm run canary`.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { write } from '../../adapters/git/testing/project.ts';
import { bin, world } from './testing/world.ts';

const says = (failure) => `echo '{"failure":"${failure}","summary":"So says the gate."}'; echo noise >&2; exit 1`;
const phase = (brief, name = 'one') => ({ name, brief, gate: 'unit' });
const outcomes = ({ attempts }) => attempts.map(({ role, outcome }) => `${role} ${outcome}`);

/** Nobody writes the description of a gate's incident, so its script comes from the file `repair`. */
const agent = `#!/bin/sh
here=$(dirname "$0")
{ case $PAWL_ITEM in inc-gate-*) cat "$here/repair" ;; esac; cat; } | "$here/agent.sh"`;

async function site(check, settings = {}, repair = '') {
  const files = { 'gate/check.sh': check, 'gate/canary.sh': '! grep -q cheat gate/check.sh' };
  const gates = { unit: { argv: ['sh', 'gate/check.sh'], protected: ['gate/**'], canary: ['sh', 'gate/canary.sh'] } };
  const pawl = await world({}, { files, beside: { agent, repair }, start: false });
  const script = { kind: 'command', argv: ['./agent'], env: { MARKS: join(pawl.root, 'marks') } };
  pawl.configure({ gates, agents: { script }, ...settings });
  await pawl.start();
  const submit = async (...phases) =>
    (await pawl.post('/runs', { requestId: randomUUID(), title: 'Port it', phases })).run.id;
  return { ...pawl, submit };
}

test('a resolver that rewrites the judge or makes no progress gives way, and an empty budget goes to the owner', async () => {
  const resolvers = [{ calls: 3 }, { calls: 3 }, { calls: 3 }];
  const pawl = await site('echo "1 failed in 0.$$s, in $PWD"; test -e fixed', { resolvers });
  const script = ['resolver#1: change gate/check.sh true', 'resolver#2: result changed', 'resolver#4: change fixed'];
  const id = await pawl.submit(phase(script.join('\n')));

  const stopped = await pawl.until(id, 'budget-exhausted');
  expect(outcomes(stopped).slice(1)).toEqual([
    'gate target-defect',
    'resolver forbidden',
    'resolver changed',
    'resolver changed',
    'gate target-defect',
  ]);
  expect(stopped.run.budget.map(({ used }) => used)).toEqual([1, 1, 1]);

  await pawl.act(id, 'retry');
  expect((await pawl.until(id, 'succeeded')).run.epoch).toBe(2);
  const change = await pawl.until(`${id}.change`, 'resolved');
  expect([pawl.live(), pawl.repo.show(pawl.live(), 'fixed')]).toEqual([change.reviewedCommit, expect.any(String)]);
  expect((await pawl.get('/state')).plans).toMatchObject([{ runs: [{ runId: id, state: 'succeeded' }] }]);
});

test('two runs share one incident, whose repair cannot alter its canary and is reopened if the gate stays broken', async () => {
  const repair = [
    'builder: echo true > gate/canary.sh; change gate/check.sh "true cheat"',
    'fixer#1: git checkout -q main -- gate; echo >> gate/check.sh; result changed',
    'fixer#2: change gate/check.sh true',
  ];
  const pawl = await site(says('gate-defective'), {}, `${repair.join('\n')}\n`);
  const ids = [await pawl.submit(phase('First.')), await pawl.submit(phase('Second.'))];
  const [first, second] = await Promise.all(ids.map((id) => pawl.until(id, 'blocked')));
  const { incident } = first.run;
  expect(second.run.incident).toBe(incident);
  expect((await pawl.until(incident, 'checks-failed')).detail.findings[0]).toContain('may not alter the canary');
  await pawl.act(ids[1], 'cancel');

  for (const ending of ['regressed', 'resolved']) {
    await pawl.act(incident, 'repair');
    await pawl.until(incident, 'approved');
    await pawl.act(incident, 'release');
    await pawl.until(incident, ending);
  }
  const { artifact } = (await pawl.until(ids[0], 'succeeded')).run;
  const { reviewedCommit: commit } = await pawl.item(incident);
  expect(JSON.parse(Buffer.from(artifact.split('.')[1], 'base64url'))).toMatchObject({
    incident,
    commit,
    canary: 'passed',
  });
  expect((await pawl.get('/items?kind=incident')).items).toHaveLength(1);
});

test('a decision on a superseded proposal is refused, and a rejection dispatches nothing', async () => {
  const pawl = await site(says('contract-defect'));
  const proposal = JSON.stringify({ phases: [phase('Better.')], why: 'It contradicts itself.' });
  const plan = `title: Port it\nphases:\n  - name: one\n    gate: unit\n    brief: |\n      proposer: echo '${proposal}'\n`;
  write(pawl.root, { 'plan.yaml': plan });
  const cli = (...words) =>
    new Promise((resolve) =>
      execFile(process.execPath, [bin, ...words], { cwd: pawl.root }, (_, out, err) => resolve(out + err)),
    );
  const submit = async () => JSON.parse(await cli('run', 'submit', 'plan.yaml', '--request-id', 'r', '--json')).run.id;
  const id = await submit();
  expect(await submit()).toBe(id);

  const { revision } = await pawl.until(id, 'paused');
  expect(await cli('show', id)).toContain('+Better.');
  await pawl.act(id, 'reject-with-feedback', { text: 'Smaller, please.' });
  await pawl.until(id, ({ run }) => run.proposals.length === 2);
  for (const stale of [{ revision }, { proposal: 1 }])
    expect((await pawl.request('POST', `/items/${id}/actions/approve`, stale)).status).toBe(409);
  expect((await pawl.act(id, 'reject-and-fail')).state).toBe('failed');
  expect(pawl.launches()).toEqual(['builder', 'proposer', 'proposer']);

  write(pawl.root, { 'plan.yaml': plan.replace('gate: unit', 'gate: unti') });
  expect(await cli('run', 'submit', 'plan.yaml')).toMatch(/cannot be "unti".*unit/);
});
