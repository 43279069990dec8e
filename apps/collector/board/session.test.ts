import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { credentialFor } from '../credentials.ts';
import { world } from '../testing/world.ts';

test('a link signs in once, and a session needs both its halves and its own origin', async () => {
  const site = await world();
  const code = (await site.post('/session/link', {})).url.split('/').at(-1);
  const trade = () => site.request('POST', '/session', { code }, { token: null });
  const { headers, body } = await trade();
  expect((await trade()).body.code).toBe('code-spent');

  const cookie = headers.get('set-cookie').split(';')[0];
  const both = { cookie, 'pawl-session': body.key };
  const status = async (given) =>
    (await site.request('GET', '/items', undefined, { token: null, headers: given })).status;
  expect(await status({ ...both, origin: site.url })).toBe(200);
  expect(await status({ cookie })).toBe(401);
  expect(await status({ 'pawl-session': body.key })).toBe(401);
  expect(await status({ ...both, cookie: cookie.replace('=', '=9') })).toBe(401);
  expect(await status({ ...both, origin: 'http://127.0.0.1:1' })).toBe(403);
  expect(await status({ ...both, origin: 'null' })).toBe(403);

  const token = credentialFor(site.home, 'assistant');
  expect((await site.request('POST', '/session/link', {}, { token })).status).toBe(403);

  rmSync(join(site.home, 'credentials/browsers.json'));
  expect(await status(both)).toBe(401);

  const board = await site.request('GET', '/', undefined, { token: null });
  expect(board.headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);
  expect((await site.request('GET', '/assets/..%2Findex.html', undefined, { token: null })).status).toBe(401);
});
