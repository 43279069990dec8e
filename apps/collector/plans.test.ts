import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { world } from './testing/world.ts';

test('the plans panel follows another collector to a new port and token', async () => {
  const other = await world();
  const pawl = await world({ harnesses: { laptop: { home: other.home } } });
  const panel = async () => (await pawl.get('/state')).plans[0];
  await expect.poll(panel).toMatchObject({ harness: 'laptop', stale: false });

  const { url, token } = other;
  await other.stop();
  // A collector takes its last port again if it can.
  const squatter = createServer((socket) => socket.destroy()).listen(Number(new URL(url).port), '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  await expect.poll(panel).toMatchObject({ stale: true, updatedAt: expect.any(Number), error: expect.any(String) });

  await other.start();
  expect(other.url).not.toBe(url);
  expect(other.token).not.toBe(token);
  await expect.poll(panel).toMatchObject({ stale: false, error: null });
});
