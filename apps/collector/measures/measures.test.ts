import { expect, test } from 'vitest';
import { work } from '../../../core/work/index.ts';
import { world } from '../testing/world.ts';
import { sampleOf } from './summary.ts';

test('each stretch of time goes to whoever ended it', () => {
  const history = [
    [0, 'owner', 'unfiled', 'planned'],
    [500, 'owner', 'planned', 'queued'],
    [530, 'desk', 'queued', 'running'],
    [600, 'runner', 'running', 'needs-attention'],
    [650, 'runner', 'needs-attention', 'needs-attention'],
    [700, 'owner', 'needs-attention', 'queued'],
    [705, 'desk', 'queued', 'running'],
    [900, 'owner', 'running', 'cancelled'],
  ].map(([at, actor, from, to]) => ({ event: { at, actor }, from, to }));
  expect(sampleOf(work.initial, history).waited).toEqual({ person: 100, queue: 35 });
});

test('only an accepted result and a verified deploy count, and a restart changes nothing', async () => {
  const site = await world();
  expect((await site.get('/measures')).items).toBe(0);
  const redone = await site.file('reviewer#1: reject "No"');
  await site.until(redone, 'review-rejected');
  expect(await site.get('/measures')).toMatchObject({ accepted: { count: 0, median: null }, personWait: { count: 1 } });

  await site.act(redone, 'repair');
  await site.until(redone, 'resolved');
  const sick = await site.file('builder: change sick');
  await site.until(sick, 'unhealthy');
  await site.act(sick, 'cancel');

  const measures = await site.get('/measures');
  expect(measures).toMatchObject({
    items: 2,
    accepted: { count: 1 },
    rework: { built: 2, redone: 1 },
    deploys: { ended: 2, verified: 1 },
    cost: { attempts: 6, unpriced: 6, perAccepted: null },
  });
  await site.restart();
  expect(await site.get('/measures')).toEqual(measures);

  const metrics = await site.get('/metrics');
  expect(metrics).toContain('pawl_items{kind="incident",state="resolved"} 1\n');
  expect(metrics).toContain('pawl_cost_unknown_ratio 1\n');
  expect(metrics).not.toContain('pawl_accepted_cost_usd');
});
