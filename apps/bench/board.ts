// Times the built board in Chromium, on a collector that holds 10,000 items. All are open, which is the worst case.
import type { Browser } from 'playwright-core';
import { launch } from '../web/testing/chromium.ts';
import { median, milliseconds, within, type Result } from './measure.ts';
import { withScratch } from './scratch.ts';
import { fill, newSite, serve, type Serving } from './site.ts';

const ITEMS = 10_000;

/** Each page has a context of its own, and so an empty cache. */
async function visit(browser: Browser, { api }: Serving, round: number): Promise<{ view: number; change: number }> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const shown = (text: string): Promise<unknown> =>
    page.waitForFunction((wanted) => document.body.textContent.includes(wanted), text);
  try {
    const view = await milliseconds(async () => {
      await page.goto((await api.post<{ url: string }>('/session/link', {})).url, { waitUntil: 'commit' });
      await page.waitForFunction(() => document.querySelector('[data-item] button') !== null);
    });
    const changes: number[] = [];
    for (let n = 0; n < 5; n++) {
      const title = `News ${round}.${n}`;
      await page.waitForTimeout(200);
      changes.push(
        await milliseconds(() =>
          Promise.all([shown(title), api.post('/intents', { requestId: title, title, priority: 'P0' })]),
        ),
      );
    }
    return { view, change: median(changes) };
  } finally {
    await page.close();
  }
}

export const boardResults = (): Promise<Result[]> =>
  withScratch(async (scratch) => {
    const site = newSite(scratch);
    await fill(site, ITEMS, { allOpen: true });
    const browser = await launch();
    scratch.defer(() => browser.close());
    const [atStart, visits] = [[], []] as [number[], Awaited<ReturnType<typeof visit>>[]];
    for (let round = 0; round < 6; round += 2) {
      const serving = await serve(scratch, site);
      atStart.push((await visit(browser, serving, round)).view);
      visits.push(await visit(browser, serving, round + 1));
      await serving.stop();
    }
    return [
      within('board-first-view', median(visits.map(({ view }) => view)), 1_000, 'ms'),
      within('board-at-start', median(atStart), 1_000, 'ms'),
      within('board-change', median(visits.map(({ change }) => change)), 200, 'ms'),
    ];
  });
