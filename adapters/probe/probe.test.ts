import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runGroup } from '../process/index.ts';
import { checkHealth, readRevision } from './index.ts';

const hash = '0123456789abcdef0123456789abcdef01234567';

const around = {
  run: (argv, listener) => runGroup({ argv, cwd: '/', env: { PATH: process.env.PATH }, onStart() {}, ...listener }),
  redact: (text) => text.replaceAll('hunter2', '***'),
  timeoutMs: 120_000,
  signal: new AbortController().signal,
};
const impatient = { ...around, timeoutMs: 50 };

const routes = {
  '/say': (response, { searchParams }) => response.end(searchParams.get('text')),
  '/down': (response) => response.writeHead(503).end('No database for hunter2'),
  '/moved': (response) => response.writeHead(302, { location: '/say' }).end(),
  '/stalled': (response) => response.write(hash),
  '/cut': (response) => response.write(hash, () => response.destroy()),
  '/private': (response) => response.end(response.req.headers.authorization === `Basic ${btoa('me:p@ss')}` ? hash : ''),
  '/endless': (response) =>
    new Readable({
      read() {
        this.push(`${hash}\n`.repeat(100));
      },
    }).pipe(response),
};
const server = createServer((request, response) => {
  const address = new URL(request.url, 'http://server');
  routes[address.pathname](response, address);
});
const url = (path, login = '') => `http://${login}127.0.0.1:${server.address().port}${path}`;
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close().closeAllConnections());

describe.for([
  ['a command', (text) => ['printf', '%s', text]],
  ['a URL', (text) => url(`/say?text=${encodeURIComponent(text)}`)],
])('what %s prints', ([, printing]) => {
  test.for([hash, `${hash}\n`, `\uFEFF  ${hash.toUpperCase()}\t\r\n\r\n`, `> shop@1.0.0 revision\n\n${hash}\n`])(
    '%j is the hash',
    async (text) => {
      expect(await readRevision(printing(text), around)).toMatchObject({ answered: true, live: hash });
    },
  );

  test.for([
    [' \r\n', 'printed nothing'],
    [hash.slice(0, 7), 'shortened hash'],
    [`${hash}-dirty`, 'on a line of its own'],
    [`${hash}\nwas rolled back`, 'on a line of its own'],
    [`${'f'.repeat(40)}\n${hash}`, 'more than one'],
  ])('%j is no hash', async ([text, why]) => {
    const detail = expect.stringContaining(why);
    expect(await readRevision(printing(text), around)).toEqual({ answered: true, live: null, detail });
  });
});

test.for([
  ['a failing exit', () => ['sh', '-c', `echo ${hash}; exit 3`], 'exited 3'],
  ['a missing program', () => ['./absent.sh'], 'absent.sh: '],
  ['a signal', () => ['sh', '-c', 'kill $$'], 'killed by a signal'],
  ['an error status', () => url('/down'), 'HTTP 503.\nNo database for ***'],
  ['a redirect', () => url('/moved'), 'not followed'],
  ['a body cut short', () => url('/cut'), 'failed ('],
  ['a command that hangs', () => ['sleep', '600'], 'no answer within', impatient],
  ['a body that hangs', () => url('/stalled'), 'no answer within', impatient],
])('%s is neither a revision nor health', async ([, probe, why, surroundings = around]) => {
  const detail = expect.stringContaining(why);
  expect(await readRevision(probe(), surroundings)).toEqual({ answered: false, live: null, detail });
  expect(await checkHealth(probe(), surroundings)).toEqual({ healthy: false, detail });
});

test('too much output is no revision, but does not spoil health', async () => {
  for (const probe of [url('/endless'), ['sh', '-c', `yes ${hash} | head -n 50000`]]) {
    const { answered, detail } = await readRevision(probe, around);
    expect([answered, detail.length < 3000]).toEqual([false, true]);
    expect((await checkHealth(probe, around)).healthy).toBe(true);
  }
});

test('a secret that straddles the end of a quotation is still hidden', async () => {
  const { detail } = await readRevision(['echo', `${'x'.repeat(1996)}hunter2`], around);
  expect(detail).toMatch(/x\*\*\*$/);
});

test('a login in the URL is sent', async () => {
  expect((await readRevision(url('/private', 'me:p%40ss@'), around)).live).toBe(hash);
});
