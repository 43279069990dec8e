import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { controlClient } from './index.ts';
import { emptyHome, startApi } from './testing/api.ts';

/** A client that has cached its connection to `old`, in a home whose files already name `next`. */
async function moved() {
  const home = emptyHome();
  const old = (await startApi('old-token')).announce(home);
  const client = controlClient({ home });
  await client.get('/');
  const next = (await startApi('next-token')).announce(home);
  return { home, client, old, next };
}

const answer = (status, body) => (_, response) => response.writeHead(status).end(body);
const unfinished = (status, then) => (_, response) => response.writeHead(status).write('{', () => then?.(response));
const via = async (calls) => (await calls.get('/')).token;

/** Makes the server keep its next request, and resolves with the response to it. */
const hold = (api) => new Promise((resolve) => (api.handle = (_, response) => resolve(response)));

describe('the cached connection', () => {
  test('serves single calls until something fails, and each read of the files is a new generation', async () => {
    const { client } = await moved();
    expect([await via(client), client.generation]).toEqual(['old-token', 1]);
    expect([await client.poll(via), client.generation]).toEqual(['next-token', 2]);
    expect([await client.poll(via), client.generation]).toEqual(['next-token', 3]);
    expect([await via(client), client.generation]).toEqual(['next-token', 3]);
  });

  const drops = [
    ['a network error', (api) => api.die(), {}, 'unreachable'],
    ['a time-out', (api) => (api.handle = () => {}), { timeoutMs: 50 }, 'unreachable'],
    ['a 401 that is not JSON', (api) => (api.token = 'rotated'), {}, 'unauthorized'],
    ['a 401 whose body never ends', (api) => (api.handle = unfinished(401)), {}, 'unauthorized'],
  ];

  test.each([
    ...drops,
    ['a cut body', (api) => (api.handle = unfinished(200, (response) => response.destroy())), {}, 'unreachable'],
    ['a stalled body', (api) => (api.handle = unfinished(200)), { timeoutMs: 50 }, 'unreachable'],
  ])('is dropped by %s', async (_, harm, options, failure) => {
    const { client, old, next } = await moved();
    harm(old);
    await expect(client.get('/', options)).rejects.toMatchObject({ failure, transient: true });
    expect(next.requests, 'the request is not repeated').toEqual([]);
    expect([await via(client), client.generation]).toEqual(['next-token', 2]);
  });

  test.each(drops)("is dropped by %s in a stream's handshake", async (_, harm, options, failure) => {
    const { client, old } = await moved();
    harm(old);
    await expect(client.events('/events', options)).rejects.toMatchObject({ failure });
    expect(await via(client)).toBe('next-token');
  });

  test.each([
    [200, 'malformed', false],
    [302, 'refused', false],
    [403, 'refused', false],
    [404, 'refused', false],
    [503, 'refused', true],
  ])('is kept after a %i that is not JSON', async (status, failure, transient) => {
    const { client, old } = await moved();
    old.handle = answer(status, '<html>');
    await expect(client.get('/')).rejects.toMatchObject({ failure, transient, problem: null });
    if (status !== 200) await expect(client.stream('/')).rejects.toMatchObject({ status });
    expect(client.generation).toBe(1);
  });

  test('is kept when the caller gives up', async () => {
    const { client, old } = await moved();
    const [held, caller] = [hold(old), new AbortController()];
    const call = client.get('/', { signal: caller.signal });
    await held;
    caller.abort(new Error('No longer needed'));
    await expect(call).rejects.toThrow('No longer needed');
    expect(client.generation).toBe(1);
  });

  test.each([
    ['get', (response) => response.destroy()],
    ['get', (response) => response.writeHead(401).end()],
    ['stream', (response) => response.writeHead(401).end()],
  ])('is kept when a %s of an earlier generation fails late', async (method, fail) => {
    const { client, old } = await moved();
    const held = hold(old);
    const call = client[method]('/');
    await client.poll(via);
    fail(await held);
    await expect(call).rejects.toMatchObject({ transient: true });
    expect(client.generation).toBe(2);
  });
});

test('a poll keeps its connection while the files and the cache change', async () => {
  const { home, client, old } = await moved();
  const seen = await client.poll(async (connection) => {
    const first = await via(connection);
    old.announce(home);
    return [first, await client.poll(via), await via(connection), await via(client)];
  });
  expect(seen).toEqual(['next-token', 'old-token', 'next-token', 'old-token']);
});

test('an open stream never moves, and fails when its server does', async () => {
  const { client, old, next } = await moved();
  const held = hold(old);
  const opening = client.events('/events');
  const response = await held;
  const bytes = Buffer.from(': hello\n\nid: 7\nevent: item\ndata: é\n\n');
  response.write(bytes.subarray(0, -3));
  const events = (await opening)[Symbol.asyncIterator]();

  await client.poll(via);
  response.write(bytes.subarray(-3));
  expect((await events.next()).value).toEqual({ id: '7', event: 'item', data: 'é' });
  response.destroy();
  await expect(events.next()).rejects.toMatchObject({ failure: 'unreachable' });
  expect([next.requests, client.generation]).toEqual([['/'], 2]);
});

test('a stream that is cut before it is read, or left early, harms nothing', async () => {
  const { client, old } = await moved();
  let closed = false;
  old.handle = unfinished(200, (response) => response.on('close', () => (closed = true)));
  for await (const _ of await client.stream('/')) break;
  await expect.poll(() => closed).toBe(true);
  expect(client.generation).toBe(1);

  const unread = await client.stream('/');
  old.die();
  await client.poll(via);
  await expect(text(unread)).rejects.toMatchObject({ failure: 'unreachable' });
});

test('a signal or a close ends an open stream, and a closed client sends nothing', async () => {
  const { client, old } = await moved();
  old.handle = unfinished(200);
  const caller = new AbortController();
  const [abandoned, cut] = [await client.stream('/', { signal: caller.signal }), await client.stream('/')];
  const reading = text(abandoned);
  caller.abort(new Error('No longer needed'));
  await expect(reading).rejects.toThrow('No longer needed');
  await client.close();
  await expect(text(cut)).rejects.toMatchObject({ failure: 'unreachable' });
  await expect(client.get('/')).rejects.toThrow('the client is closed');
});

test('a connection that was refused a body is not used again', async () => {
  const { client, old } = await moved();
  const sockets = [];
  old.handle = ({ socket }, response) => response.writeHead(sockets.push(socket) === 1 ? 413 : 200).end('{}');
  await expect(client.post('/', 'x'.repeat(100_000))).rejects.toMatchObject({ status: 413 });
  await client.get('/');
  await client.get('/');
  expect(sockets.map((socket) => sockets.indexOf(socket))).toEqual([0, 1, 1]);
});

test('a call that runs out of time says so', async () => {
  const { client, old } = await moved();
  old.handle = unfinished(200);
  await expect(client.get('/', { timeoutMs: 50 })).rejects.toThrow('timed out after 50 ms');
});

describe('the address', () => {
  test('a URL with a token or a token file never reads the home', async () => {
    const { home, old } = await moved();
    const tokenFile = join(emptyHome(), 'secret');
    writeFileSync(tokenFile, '\ufeffold-token\r\n');
    for (const credential of [{ token: 'old-token' }, { tokenFile }]) {
      const client = controlClient({ home, url: `${old.url}/pawl/`, ...credential });
      expect(await client.poll(via)).toBe('old-token');
      expect(old.requests.at(-1)).toBe('/pawl/');
    }
  });

  test('a URL alone still uses the files', async () => {
    const { home, old } = await moved();
    expect(await via(controlClient({ home, url: old.url }))).toBe('next-token');
  });

  test('a fixed token follows the port file, and never borrows the token beside it', async () => {
    const { home, old, next } = await moved();
    const client = controlClient({ home, token: 'runner-token' });
    old.token = next.token = 'runner-token';
    await client.get('/first');
    next.die();
    old.announce(home);
    writeFileSync(join(home, 'token'), 'owner-token');
    await expect(client.get('/lost')).rejects.toMatchObject({ failure: 'unreachable' });
    await client.get('/again');
    expect(old.requests.at(-1)).toBe('/again');
  });

  test.each([
    [{}, /No collector is running in .*pawl-control-/],
    [{ 'control-api.port': '' }, /does not hold a port/],
    [{ 'control-api.port': '70000' }, /does not hold a port/],
    [{ 'control-api.port': '7295' }, /Cannot read .*token/],
    [{ 'control-api.port': '7295', token: 'two\nlines' }, /does not hold a token/],
  ])('the files %j are named as the cause', async (files, message) => {
    const home = emptyHome();
    for (const [name, content] of Object.entries(files)) writeFileSync(join(home, name), content);
    await expect(controlClient({ home }).get('/')).rejects.toMatchObject({
      failure: 'unresolved',
      message: expect.stringMatching(message),
    });
  });
});

test('a post sends JSON, and a problem comes back by its code and without the token', async () => {
  const { client, old } = await moved();
  old.handle = async (request, response) =>
    response.end(JSON.stringify([request.headers['content-type'], await text(request)]));
  expect(await client.post('/', { a: 1 })).toEqual(['application/json', '{"a":1}']);
  old.handle = answer(204);
  expect(await client.post('/')).toBeNull();
  old.handle = answer(409, '{"code":"not-now","detail":"Not with old-token.","field":"x"}');
  await expect(client.post('/')).rejects.toMatchObject({
    status: 409,
    code: 'not-now',
    message: 'Not with [redacted].',
    problem: { field: 'x' },
  });
});
