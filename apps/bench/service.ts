// The built programs as whole processes: a command's start, and a collector as its store grows.
import assert from 'node:assert';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ControlClient } from '../../adapters/control/index.ts';
import { interleave, lessIsBetter, milliseconds, within, type Result } from './measure.ts';
import { run } from './processes.ts';
import { withScratch, type Scratch } from './scratch.ts';
import { bin, fill, newSite, serve, type Site } from './site.ts';

const [SMALL, LARGE] = [1_000, 100_000];
const PAGE = 100;

async function siteWith(scratch: Scratch, items: number): Promise<Site> {
  const site = newSite(scratch);
  await fill(site, items);
  return site;
}

export const cliResults = (): Promise<Result[]> =>
  withScratch(async (scratch) => {
    const site = await siteWith(scratch, SMALL);
    await serve(scratch, site);
    const list = async (): Promise<void> =>
      assert.match((await run(process.execPath, [bin, 'list', '--config', site.config])).stdout, /item-950/);
    const bare = (): Promise<unknown> => run(process.execPath, ['-e', '0']);
    const [ours, peer] = await interleave([() => milliseconds(list), () => milliseconds(bare)], 31);
    return [lessIsBetter({ name: 'cli', ours: ours!, peer: peer!, peerName: 'node -e 0', unit: 'ms' })];
  });

async function page(api: ControlClient, query: string, expected: number): Promise<void> {
  assert.equal((await api.get<{ items: unknown[] }>(`/items?${query}`)).items.length, expected);
}

/** Each gives an answer of the same size from either store. */
const requests: Record<string, (api: ControlClient) => Promise<unknown>> = {
  'attention list': (api) => page(api, 'attention=true', PAGE),
  search: (api) => page(api, 'q=coupon', PAGE),
  'two-word search': (api) => page(api, 'q=coupon+customer', PAGE),
  'one item': (api) => api.get('/items/item-500'),
  filing: (api) => api.post('/intents', { requestId: randomUUID(), title: 'Show the delivery date' }),
};

export const scaleResults = (): Promise<Result[]> =>
  withScratch(async (scratch) => {
    const sites = [await siteWith(scratch, LARGE), await siteWith(scratch, SMALL)];
    const rows: Result[] = [];
    function note(what: string, [ours, peer]: number[]): void {
      console.error(`${what}: ${ours!.toFixed(1)} ms, and ${peer!.toFixed(1)} ms at 1,000 items.`);
      rows.push(
        lessIsBetter({ name: 'scale', ours: ours!, peer: peer!, peerName: `${what} at 1,000 items`, unit: 'ms' }),
      );
    }

    const startUp = (site: Site) => async (): Promise<number> => {
      const began = performance.now();
      const { stop } = await serve(scratch, site);
      const took = performance.now() - began;
      await stop();
      return took;
    };
    note('start-up', await interleave(sites.map(startUp), 5));

    const collectors = await Promise.all(sites.map((site) => serve(scratch, site)));
    for (const [what, request] of Object.entries(requests)) {
      const trials = collectors.map((collector) => () => milliseconds(() => request(collector.api)));
      note(what, await interleave(trials, 51));
    }
    return rows.toSorted((a, b) => a.ratio - b.ratio).slice(0, 1);
  });

/** V8 tidies its heap for some seconds after start-up. The watch is long enough to hold one sweep of the store. */
const [SETTLE_MS, WATCH_MS] = [15_000, 30_000];

export const idleResults = (): Promise<Result[]> =>
  withScratch(async (scratch) => {
    const large = await serve(scratch, await siteWith(scratch, LARGE));
    const empty = await serve(scratch, newSite(scratch));
    for (let round = 0; round < 50; round++) for (const request of Object.values(requests)) await request(large.api);
    await Promise.all(['/board', '/state', '/measures'].map((path) => large.api.get(path)));
    const busy = await large.used();

    await sleep(SETTLE_MS);
    const before = await empty.used();
    await sleep(WATCH_MS);
    const after = await empty.used();
    return [
      within('idle-memory', after.megabytes, 120, 'MB'),
      within('idle-cpu', (100 * (after.cpuMs - before.cpuMs)) / WATCH_MS, 1, '% of a core'),
      within('scale-memory', busy.megabytes, 250, 'MB'),
    ];
  });
