import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { controlClient } from '../../../adapters/control/index.ts';
import { credentialFor } from '../credentials.ts';
import { createFeed } from '../feed.ts';
import { startCollector } from '../index.ts';
import { world } from '../testing/world.ts';
import { MAX_BEHIND, relay } from './routes/events.ts';

const incident = (fields) => ({ requestId: 'r', title: 'Mend it', type: 'bug', ...fields });

function expectProblem({ status, headers, body }, wanted, code, more) {
  expect([status, headers.get('content-type')]).toEqual([wanted, 'application/problem+json']);
  expect(body).toMatchObject({ status, code, ...more });
}

describe('a collector whose budget lets nothing start', () => {
  let pawl, end;
  beforeAll(async () => void (pawl = await world({ budget: { attempts: 0 } }, { atEnd: (given) => (end = given) })));
  afterAll(() => end());
  const post = (...call) => pawl.request('POST', ...call);

  test.each([
    ['a blank title', incident({ title: ' ' }), 400, 'invalid', { field: 'title' }],
    ['no type', incident({ type: undefined }), 400, 'invalid', { detail: 'type: is missing' }],
    ['a priority', incident({ priority: 'P9' }), 400, 'invalid', { field: 'priority' }],
    ['an actor', incident({ actor: 'system' }), 400, 'invalid', { field: 'actor' }],
    ['a type', incident({ type: 'nope' }), 400, 'invalid-selection', { field: 'type' }],
    ['an agent', incident({ cli: 'nope' }), 400, 'invalid-selection', { field: 'cli' }],
    ['unsafe mode', incident({ unsafe: true }), 400, 'invalid-selection', { field: 'unsafe' }],
    ['broken JSON', '{', 400, 'invalid-json', {}],
    ['a large body', incident({ description: 'x'.repeat(70_000) }), 413, 'too-large', {}],
  ])('refuses %s, and writes nothing', async (_, body, ...problem) => {
    const before = await pawl.get('/state');
    expectProblem(await post('/incidents', body), ...problem);
    expect((await pawl.get('/state')).counts).toEqual(before.counts);
  });

  test('files racing requests once, and knows a repeat while the config is broken', async () => {
    const request = incident({ requestId: 'race' });
    const answers = await Promise.all([1, 2, 3].map(() => post('/incidents', request)));
    expect(answers.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 200, 202]);
    expect(new Set(answers.map(({ body }) => body.incident.id)).size).toBe(1);
    expectProblem(await post('/incidents', { ...request, title: 'Other' }), 409, 'request-conflict');

    writeFileSync(pawl.configFile, 'slots: many');
    expect((await post('/incidents', request)).status).toBe(200);
    expectProblem(await post('/incidents', incident({ requestId: 'new' })), 503, 'config-invalid');
    expect((await pawl.get('/state')).config.problem.code).toBe('config-invalid');
    pawl.configure({});
  });

  test('refuses an action by name, with those on offer', async () => {
    const { id, actions } = (await pawl.post('/intents', { requestId: 'plan', title: 'A plan' })).intent;
    const act = (name, ...rest) => post(`/items/${id}/actions/${name}`, ...rest);
    expectProblem(await act('release'), 409, 'not-now', { actions });
    expectProblem(await act('start', { revision: 7 }), 409, 'stale-revision', { actions });
    expectProblem(await act('cancel', { revison: 7 }), 400, 'invalid', { field: 'revison' });
    expectProblem(await act('build', { acount: 'work' }), 400, 'invalid', { field: 'acount' });
    expectProblem(await act('verified'), 404, 'unknown-action');
    expectProblem(await act('build', { cli: 'nope' }), 400, 'invalid-selection');
    expectProblem(await act('resolve'), 400, 'invalid', { field: 'artifact' });
    expectProblem(await act('cancel', {}, { token: credentialFor(pawl.home, 'assistant') }), 403, 'wrong-actor');

    const resolved = await act('resolve', { artifact: 'A note' });
    expect((await act('resolve', { artifact: 'A note' })).body.revision).toBe(resolved.body.revision);
    expectProblem(await act('resolve', { artifact: 'Another' }), 409, 'sameArtifact');
  });

  test('lists by each filter, in pages, and refuses a kind or state that there is not', async () => {
    const queued = await pawl.file('', { title: 'Walrus one' });
    const cancelled = await pawl.file('', { title: 'Walrus two' });
    const planned = (await pawl.post('/intents', { requestId: 'walrus', title: 'Walrus three' })).intent.id;
    await pawl.act(cancelled, 'cancel');
    await pawl.act(cancelled, 'archive');
    const ids = async (query) => (await pawl.get(`/items?q=walrus&${query}`)).items.map(({ id }) => id);

    expect(await ids('')).toEqual([planned, cancelled, queued]);
    expect(await ids('kind=incident')).toEqual([cancelled, queued]);
    expect(await ids('state=queued')).toEqual([queued]);
    expect(await ids('open=true')).toEqual([planned, queued]);
    expect(await ids('archived=true')).toEqual([cancelled]);
    expect(await ids('kind=incident&attention=true')).toEqual([]);
    expect(await ids(`after=${(await pawl.get('/items?q=walrus&limit=2')).next}`)).toEqual([queued]);

    const detail = expect.stringContaining('Did you mean "needs-attention"?');
    expectProblem(await pawl.request('GET', '/items?state=needs_attention'), 400, 'invalid', { detail });
    expectProblem(await pawl.request('GET', '/items?kind=incidents'), 400, 'invalid', { field: 'kind' });
  });

  test('needs a credential and a known Host', async () => {
    const ask = (path, token) => pawl.request('GET', path, undefined, { token });
    expect((await ask('/healthz', null)).status).toBe(200);
    expectProblem(await ask('/machines', null), 401, 'unauthorized');
    const earlier = credentialFor(pawl.home, 'supervisor');
    expect((await ask('/machines', credentialFor(pawl.home, 'supervisor', { renew: true }))).status).toBe(200);
    expectProblem(await ask('/machines', earlier), 401, 'unauthorized');
    expectProblem(await ask('/items/desk'), 404, 'not-found');
    expectProblem(await ask('/items?limit=1001'), 400, 'invalid');
    const [response] = await once(get(`${pawl.url}/healthz`, { headers: { host: 'elsewhere.test' } }), 'response');
    expect(response.resume().statusCode).toBe(403);
    expect(statSync(join(pawl.home, 'token')).mode & 0o777).toBe(0o600);
  });

  test('tells a listener which item changed', async () => {
    const client = controlClient({ home: pawl.home });
    const events = await client.events('/events');
    const { id } = (await pawl.post('/intents', { requestId: 'idea', title: 'An idea', idea: true })).intent;
    const heard = [];
    for await (const { data } of events) if (heard.push(JSON.parse(data)) && data.includes(id)) break;
    await client.close();
    expect([heard[0], heard.at(-1)]).toEqual([{ type: 'ready' }, { type: 'item', id, revision: 1 }]);
  });

  test('keeps a second collector off its home', async () => {
    await expect(startCollector(pawl.configFile)).rejects.toMatchObject({ code: 'home-in-use' });
    expect(pawl.url).toContain(readFileSync(join(pawl.home, 'control-api.port'), 'utf8'));
  });
});

test('a larger budget reaches the line, and a runner’s credential works only for its attempt', async () => {
  const pawl = await world({ budget: { attempts: 0 } });
  const id = await pawl.file('builder: mark begun; await never');
  pawl.configure({ budget: undefined });
  await expect.poll(() => pawl.marked('begun')).toBe(true);
  expect((await pawl.item(id)).attempts[0].lastActivity.heartbeatAt).toBeTypeOf('number');

  const { token } = JSON.parse(readFileSync(join(pawl.home, `attempts/${id}-a1/spec.json`), 'utf8'));
  const claim = (turn, as) =>
    pawl.request('POST', `/attempts/${id}-a${turn}/claim`, { runner: 'second', until: 0 }, as);
  expect((await claim(1, { token })).status).toBe(409);
  expectProblem(await claim(2, { token }), 403, 'wrong-actor');
  expectProblem(await claim(1), 403, 'wrong-actor');
  expectProblem(await pawl.request('GET', '/items', undefined, { token }), 403, 'wrong-actor');
});

test('a followed log comes as it is written, and ends with its attempt', async () => {
  const pawl = await world({ trust: {} });
  const id = await pawl.file('builder: echo early; await go; echo late; ask Why');
  const path = `/items/${id}/attempts/${(await pawl.item(id)).attempts[0].id}/log`;
  const { body } = await fetch(`${pawl.url}${path}?follow=true`, {
    headers: { authorization: `Bearer ${pawl.token}` },
  });
  let heard = '';
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    heard += text;
    if (heard === 'early\n') pawl.mark('go');
  }
  expect(heard).toMatch(/^early\nlate\n/);
  expect([await pawl.get(path), await pawl.get(`${path}?offset=6`)]).toEqual([heard, heard.slice(6)]);
});

test('an unreadable brief leaves the incident filed, and the owner may dispatch without it', async () => {
  const pawl = await world({ briefs: { builder: './gone.md' }, budget: { attempts: 0 } });
  const answer = await pawl.request('POST', '/incidents', incident());
  expectProblem(answer, 503, 'brief-unreadable', { incident: { state: 'filed' } });
  const dispatch = (body) => pawl.request('POST', `/incidents/${answer.body.incident.id}/dispatch`, body);
  expectProblem(await dispatch(), 503, 'brief-unreadable');
  expect((await dispatch({ withoutBrief: true })).body.state).toBe('queued');
});

test('a failed admission is a named error that carries the incident', async () => {
  const pawl = await world({}, { runner: join(import.meta.dirname, 'no-such-runner.js') });
  const answer = await pawl.request('POST', '/incidents', incident());
  expectProblem(answer, 503, 'admission-failed', { incident: { state: 'needs-attention' } });
});

test('a damaged store stops the collector from starting', async () => {
  const pawl = await world({}, { beside: { 'home/store/pawl.db': 'Not a store.' }, start: false });
  await expect(pawl.start()).rejects.toMatchObject({ code: 'store-damaged' });
});

test('a client that has stopped reading is cut off', () => {
  const feed = createFeed();
  const closing = new AbortController();
  let unblock;
  const write = () => new Promise((resolve) => (unblock = resolve));
  const client = { aborted: false, write, onAbort() {}, abort: () => (client.aborted = true) };
  const relayed = relay({ feed, closing: closing.signal }, client);
  for (let revision = 0; revision <= MAX_BEHIND; revision++) feed.publish({ type: 'item', id: 'same', revision });
  expect(client.aborted).toBe(false);
  for (let count = 0; count < MAX_BEHIND; count++) feed.publish({ type: 'item', id: `${count}`, revision: 1 });
  expect(client.aborted).toBe(true);
  unblock();
  return relayed;
});
