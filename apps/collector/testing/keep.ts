// Makes the store that is kept of a version: a stream of every table, ended, waiting and under way.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { expect, onTestFinished, vi } from 'vitest';
import { layoutOf } from '../../../adapters/config/home.ts';
import { writeBundle } from '../../../adapters/git/index.ts';
import { write } from '../../../adapters/git/testing/project.ts';
import { alert, notification } from '../../../adapters/monitors/testing/payloads.ts';
import { world } from './world.ts';

const SECRET = 'a-secret-of-this-monitor';
const needing = (file, failure) => ['sh', '-c', `test -e ${file} || { echo '{"failure":"${failure}"}'; exit 1; }`];

const settings = {
  trust: undefined,
  monitors: { prom: { kind: 'alertmanager', secretFile: './secret', heartbeat: '1h' } },
  remediations: { restart: ['true'] },
  gates: {
    plan: { argv: needing('wanted', 'contract-defect') },
    tool: { argv: needing('inc-gate-*', 'gate-defective'), protected: ['inc-gate-*'] },
  },
};

/** The project that a kept store belongs to, with its collector not yet started. */
export const keptWorld = () => world(settings, { beside: { secret: SECRET }, start: false });

export const fire = async (pawl, fingerprint, startsAt = '2024-12-31T00:00:00Z') =>
  (await pawl.request('POST', '/hooks/prom', notification(alert({ fingerprint, startsAt })), { token: SECRET })).body;

export async function finish(pawl, id, end = 'resolved') {
  await pawl.until(id, 'approved');
  await pawl.act(id, 'release');
  return pawl.until(id, end);
}

export async function census(pawl) {
  const lists = await Promise.all([false, true].map((archived) => pawl.get(`/items?archived=${archived}`)));
  return Promise.all(
    lists
      .flatMap(({ items }) => items)
      .map(async ({ id }) => {
        const [item, { history }] = await Promise.all([pawl.item(id), pawl.get(`/items/${id}/history`)]);
        const { kind, title, state, reason, attempts, deployedCommit } = item;
        return { id, kind, title, state, reason, deployedCommit, attempts: attempts.length, events: history.length };
      }),
  );
}

async function addWork(pawl) {
  const reach = async (title, script, where) => (await pawl.until(await pawl.file(script, { title }), where)).id;
  await finish(pawl, await reach('Deployed', '', 'approved'));
  await reach('Rejected', 'reviewer: reject Unclear', 'review-rejected');
  await reach('Unreviewed', 'reviewer: echo Fine', 'review-failed');
  await reach('Crashed', 'builder: exit 1', 'invalid-result');
  await pawl.act(await reach('Archived', 'builder: result already-satisfied Fine', 'resolved'), 'archive');
  await pawl.act(await reach('Cancelled', 'builder: ask Which', 'needs-input'), 'cancel');
  await pawl.act(await reach('Paused', '', 'approved'), 'pause');
  await pawl.post('/intents', { requestId: 'idea', title: 'An idea', description: 'Not started.' });
  const { research } = await pawl.post('/research', { requestId: 'why', title: 'Researched', description: 'Why?' });
  await pawl.until(research.id, 'resolved');
  return { approved: await reach('Approved', '', 'approved') };
}

async function addFamilies(pawl) {
  const satisfied = 'result already-satisfied Fine';
  async function split(title, first, where) {
    const children = [
      { key: 'first', title: 'First', description: `builder: ${first}`, after: [] },
      { key: 'second', title: 'Second', description: `builder: ${satisfied}`, after: ['first'] },
    ];
    write(pawl.root, { 'marks/split': JSON.stringify({ decision: 'split', children }) });
    const description = 'operator: cat "$MARKS/split"';
    const { id } = (await pawl.post('/intents', { requestId: title.replaceAll(' ', '-'), title, description })).intent;
    await pawl.act(id, 'start');
    return (await pawl.until(id, where)).id;
  }
  await split('A whole family', satisfied, 'resolved');
  const asking = `case $brief in *That' 'one.*) ${satisfied} ;; *) ask Which ;; esac`;
  return { family: await split('A blocked family', asking, 'child-blocked') };
}

async function addRuns(pawl) {
  const phase = (brief, gate = 'plan') => ({ name: 'one', brief, gate });
  async function submit(where, ...phases) {
    const { run } = await pawl.post('/runs', { requestId: where, title: `A run, ${where}`, phases });
    return pawl.until(run.id, where);
  }
  const sound = phase('builder: change wanted');
  const done = await submit('succeeded', sound);
  await pawl.until(`${done.id}.change`, 'approved');
  const proposal = JSON.stringify({ phases: [sound], why: 'It asks for too little.' });
  const paused = await submit('paused', phase(`proposer: echo '${proposal}'`));
  const blocked = await submit('blocked', phase('Port it.', 'tool'));
  await pawl.until(blocked.run.incident, 'approved');
  return { pausedRun: paused.id, blockedRun: blocked.id };
}

async function addMonitoring(pawl) {
  async function open(fingerprint, title, action) {
    await fire(pawl, fingerprint);
    const { id } = await pawl.post('/triage/incidents', { fingerprints: [fingerprint], title });
    return pawl.act(id, action);
  }
  await fire(pawl, '10');
  await pawl.act((await pawl.get('/signals/10')).id, 'ignore', { reason: 'A load test' });
  const watched = await open('11', 'Watched', 'decide');
  await finish(pawl, watched.id, ({ state, deployedCommit }) => state === 'verifying' && deployedCommit);
  const dropped = await open('12', 'Dropped', 'ask');
  await pawl.act(dropped.id, 'cancel');
  await pawl.until(dropped.incident.question, 'withdrawn');
  const [unanswered, answered] = [await open('13', 'Unanswered', 'ask'), await open('14', 'Answered', 'ask')];
  await pawl.post('/ladder/actions/promote', { class: 'production-remediation' });
  return { watched: watched.id, unanswered: unanswered.id, answered: answered.id };
}

/** An agent that never ends, and a push that the remote never answers. */
async function addUnderWay(pawl) {
  const landing = (await pawl.until(await pawl.file('', { title: 'Landing' }), 'approved')).id;
  const running = (await pawl.until(await pawl.file('builder: await never', { title: 'Running' }), 'running')).id;
  write(pawl.repo.origin, { 'hooks/pre-receive': '#!/bin/sh\nwhile [ -e "$0" ]; do sleep 0.1; done; exit 1' }, 0o755);
  await pawl.act(landing, 'release');
  await pawl.until(landing, 'landing');
  await expect.poll(() => pawl.hub.engine.backlog()).toBe(1);
  return { landing, running };
}

/** Copies the store from inside the commit of an answer, so the letter that carries it has yet to be delivered. */
async function copyMidLetter(pawl, incident, copy) {
  const { question } = (await pawl.item(incident)).incident;
  const stop = pawl.hub.engine.subscribe(({ stream }) => {
    if (stream.id !== question) return;
    stop();
    new Database(layoutOf(pawl.home).store).exec(`vacuum into '${copy}'`).close();
  });
  await pawl.act(question, 'answer', { choice: 'yes' });
}

function expectOfEveryKind(pawl, copy) {
  const database = new Database(copy);
  const column = (sql) => database.prepare(sql).pluck().all();
  expect(new Set(column('select machine from streams'))).toEqual(new Set(pawl.hub.tables.keys()));
  expect(column('select machine from outbox')).toEqual(expect.arrayContaining(['work', 'question']));
  const timed = column('select machine from streams where dueAt is not null');
  expect(timed).toEqual(expect.arrayContaining(['work', 'question', 'liveness']));
  database.close();
}

export async function keepStore(folder) {
  // It is made in the past, so its deadlines have passed whenever it is opened.
  const [now, back] = [Date.now, Date.now() - Date.parse('2025-01-01T00:00:00Z')];
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() - back);
  onTestFinished(() => clock.mockRestore());
  const pawl = await keptWorld();
  await pawl.start();
  const ids = {};
  for (const add of [addWork, addFamilies, addRuns, addMonitoring, addUnderWay]) Object.assign(ids, await add(pawl));

  const known = { tip: pawl.repo.tip(), ids, items: await census(pawl) };
  const copy = join(pawl.root, 'pawl.db');
  await copyMidLetter(pawl, ids.answered, copy);
  expectOfEveryKind(pawl, copy);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(join(folder, 'known.json'), `${JSON.stringify(known, null, 2)}\n`);
  fs.writeFileSync(join(folder, 'pawl.db.gz'), gzipSync(fs.readFileSync(copy)));
  await writeBundle(pawl.repo.clone, join(folder, 'commits.bundle'));
}
