// kill -9 at moments that nobody chose, with several incidents in flight.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Chance } from '../simulation/chance.ts';
import { siege } from './testing/siege.ts';

const KILLS = 200;
const IN_FLIGHT = 3;

test(`${KILLS} kills at random moments leave one process an attempt, and one landing and deploy an incident`, async () => {
  const site = await siege();
  const chance = new Chance(1);
  const kills = { collector: 0, runner: 0 };
  while (kills.collector + kills.runner < KILLS) {
    if ((await site.attend()).length < IN_FLIGHT) await site.file();
    await site.progress();
    await sleep(chance.span(1, 150));
    const victim = chance.odds(0.7) && site.killRunner((folders) => chance.pick(folders)) ? 'runner' : 'collector';
    if (victim === 'collector') await site.killCollector();
    kills[victim]++;
  }
  await expect.poll(() => site.attend(), { interval: 200 }).toEqual([]);

  const { items, attempts, landed } = await site.audit();
  // A commit whose deploy was killed before it began may be shipped by the next one's.
  expect(site.deploys()).toEqual(landed.filter((commit) => site.deploys().includes(commit)));
  const failed = attempts.filter(({ outcome }) => !['changed', 'approved', 'finished'].includes(outcome));
  expect(failed.length).toBeLessThanOrEqual(kills.runner);
  expect(items.length).toBeGreaterThan(IN_FLIGHT);
}, 900_000);
