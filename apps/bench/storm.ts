// A storm of errors against a real collector, while a reader asks for what the board shows.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ControlClient } from '../../adapters/control/index.ts';
import type { Item } from '../../core/item/index.ts';
import { monitors, postEntries, SECRET } from './journal.ts';
import { median, milliseconds, within, type Result } from './measure.ts';
import { makeRepository } from './repository.ts';
import { withScratch } from './scratch.ts';
import { newSite, serve } from './site.ts';

const EVENTS = 100_000;
const FINGERPRINTS = 100;
const BATCH = 500;
const SENDERS = 4;
const MOST_MEGABYTES = 300;
const SLOWEST_REFRESH_MS = 1_000;

async function storm(url: string): Promise<void> {
  const starts = Array.from({ length: EVENTS / BATCH }, (_, batch) => batch * BATCH).values();
  async function send(): Promise<void> {
    for (const start of starts) await postEntries(url, start, BATCH, FINGERPRINTS);
  }
  await Promise.all(Array.from({ length: SENDERS }, send));
}

/** How long each refresh of the monitors page took. */
async function readDuring(api: ControlClient, work: Promise<unknown>): Promise<number[]> {
  const over = work.then(() => true);
  const readings: number[] = [];
  do readings.push(await milliseconds(() => Promise.all([api.get('/findings'), api.get('/board/monitors')])));
  while (!(await Promise.race([over, sleep(250, false)])));
  return readings;
}

export const stormResults = (): Promise<Result[]> =>
  withScratch(async (scratch) => {
    const repo = scratch.folder();
    writeFileSync(join(repo, 'cart.js'), '');
    await makeRepository(repo, 0);
    const site = newSite(scratch, { repo, more: { monitors } });
    writeFileSync(join(site.config, '../secret'), SECRET);
    const collector = await serve(scratch, site);

    const storming = milliseconds(() => storm(collector.url));
    const readings = await readDuring(collector.api, storming);
    const { items } = await collector.api.get<{ items: Item[] }>('/items?kind=signal&limit=1000');
    const exact = items.length === FINGERPRINTS && items.every(({ count }) => count === EVENTS / FINGERPRINTS);
    if (!exact) throw new Error(`Counts were lost: ${items.map(({ count }) => count).join(' ')}`);
    console.error(`All ${EVENTS} were counted, in ${Math.round((await storming) / 1000)} s.`);
    return [
      within('storm-peak-memory', (await collector.used()).peakMegabytes, MOST_MEGABYTES, 'MB'),
      within('storm-board-median', median(readings), SLOWEST_REFRESH_MS, 'ms'),
      within('storm-board-worst', Math.max(...readings), SLOWEST_REFRESH_MS, 'ms'),
    ];
  });
