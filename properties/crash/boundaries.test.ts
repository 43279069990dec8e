// kill -9 at every durable boundary, with the built programs, real SQLite and real git.
import { expect, test } from 'vitest';
import { siege } from './testing/siege.ts';

const either = (...moments) => moments.flatMap((moment) => [`before ${moment}`, `after ${moment}`]);

const collector = {
  commit: either('commit file', 'commit slot-wanted', 'commit slot-granted', 'commit lane-granted'),
  launch: either('write spec.json', 'start runner', 'write receipt.json'),
  claim: either('commit claim'),
  result: either('commit built', 'commit reviewed'),
  push: [...either('start git push', 'commit landed'), 'after commit integrated', 'after end git push'],
  deploy: [...either('commit shipped', 'commit verified'), 'after commit surveyed'],
  acknowledgement: either('acknowledge launch', 'acknowledge push', 'acknowledge tidy'),
};

const runner = {
  claim: ['after write ID.json', 'before write heartbeat'],
  launch: either('start agent'),
  result: ['after end agent', ...either('write report.json')],
  deploy: [...either('start deploy'), 'after end deploy'],
};

/** A kill can make a later moment pass unseen, so incidents follow each other until every trap has been sprung. */
async function springAll(who, moments, settle) {
  const site = await siege();
  site.arm(moments.map((moment) => `${who} ${moment}`));
  for (let left = moments.length + 1; site.armed().length > 0;) {
    expect(site.armed().length, `Never reached: ${site.armed().join(', ')}`).toBeLessThan(left);
    left = site.armed().length;
    await site.file();
    await expect.poll(() => settle(site), { interval: 150 }).toEqual([]);
    await site.audit();
  }
  const found = await site.audit();
  expect(site.deploys()).toEqual(found.landed);
  return found;
}

test.each(Object.entries(collector))(
  'a collector killed at each %s loses nothing and repeats nothing',
  async (_, moments) => {
    const unresolved = async (site) =>
      (await site.listed()).flatMap(({ state, reason }) => (state === 'resolved' ? [] : [reason ?? state]));
    const { items } = await springAll('collector', moments, unresolved);
    for (const { attempts } of items)
      expect(attempts.map(({ role }) => role)).toEqual(['builder', 'reviewer', 'deploy']);
  },
);

test.each(Object.entries(runner))('a runner killed at each %s costs at most its own attempt', async (_, moments) => {
  const { items, attempts } = await springAll('runner', moments, (site) => site.attend());
  expect(attempts.length).toBeLessThanOrEqual(3 * items.length + moments.length);
});
