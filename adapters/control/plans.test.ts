import { expect, onTestFinished, test, vi } from 'vitest';
import { pollPlans } from './plans.ts';
import { emptyHome, startApi } from './testing/api.ts';

/** Serves one page for each list, by a cursor that needs escaping. */
const pages =
  (...lists) =>
  (request, response) => {
    const index = Number(new URL(request.url, 'http://api').searchParams.get('after')?.replace('&', '') ?? 0);
    response.end(JSON.stringify({ items: lists[index], next: index + 1 < lists.length ? `&${index + 1}` : null }));
  };

function start(harnesses, onChange) {
  const poller = pollPlans(harnesses, { intervalMs: 20, onChange });
  onTestFinished(() => poller.close());
  return poller;
}

test('a poller lists every page, keeps it while the harness is down, and follows it to a new port and token', async () => {
  const home = emptyHome();
  const first = [{ id: 'a', state: 'running', owner: 'worker-1', title: '\x1b[31mA' }];
  const old = (await startApi('old-token', pages(first, [{ id: 'b', state: 'blocked' }]))).announce(home);
  const onChange = vi.fn();
  const poller = start([{ id: 'laptop', home }], onChange);
  const latest = () => poller.snapshot()[0];
  expect(latest()).toEqual({ harness: 'laptop', runs: [], updatedAt: null, stale: true, error: null });

  const runs = [
    { runId: 'a', owner: 'worker-1', state: 'running', title: 'A' },
    { runId: 'b', owner: 'laptop', state: 'blocked', title: '' },
  ];
  await expect.poll(() => old.requests.length).toBeGreaterThan(4);
  expect(old.requests[0]).toBe('/items?kind=run&limit=1000');
  expect(latest()).toMatchObject({ runs, stale: false, error: null });
  expect(onChange).toHaveBeenCalledTimes(1);

  old.die();
  await expect.poll(latest).toMatchObject({ runs, stale: true, error: expect.stringContaining('No answer') });

  (await startApi('next-token', pages([{ id: 'a', state: 'succeeded' }]))).announce(home);
  await expect.poll(latest).toMatchObject({ runs: [{ runId: 'a', state: 'succeeded' }], stale: false, error: null });
});

test('each harness fails alone, and says why without a secret or a path', async () => {
  const harness = async (id, handle) => ({ id, url: (await startApi('secret', handle)).url, token: 'secret' });
  const poller = start([
    await harness('silent', () => {}),
    await harness('well', pages([])),
    await harness('leaky', (_, response) => response.writeHead(500).end('{"detail":"postgres://user:secret@db"}')),
    await harness('strange', (_, response) => response.end('{"items":[{"id":1}]}')),
    await harness('endless', (_, response) => response.end('{"items":[],"next":"more"}')),
    { id: 'absent', home: emptyHome() },
  ]);
  await expect
    .poll(() =>
      poller
        .snapshot()
        .slice(1)
        .map(({ stale, error }) => [stale, error]),
    )
    .toEqual([
      [false, null],
      [true, 'It answered 500.'],
      [true, 'The answer is not a list of runs.'],
      [true, 'The list of runs has not ended after 100 pages.'],
      [true, 'Its port or token cannot be read.'],
    ]);
});
