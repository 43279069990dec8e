import { Gauge, Registry } from 'prom-client';
import type { Store } from '../../../core/engine/index.ts';
import type { Measures, Spread } from './summary.ts';

type Series = readonly [labels: Record<string, string>, value: number | null];

/** All are gauges, since they cover a window that moves. A value that is unknown is left out, never given as 0. */
export function registryOf(measures: Measures, counts: Awaited<ReturnType<Store['counts']>>): Registry {
  const { items, personWait, queueWait, accepted, cost, rework, deploys } = measures;
  const registry = new Registry();

  function gauge(name: string, help: string, given: number | null | readonly Series[]): void {
    const series = (typeof given === 'object' && given !== null ? given : [[{}, given] as const]).filter(
      ([, value]) => value !== null,
    );
    if (series.length === 0) return;
    const metric = new Gauge({
      name: `pawl_${name}`,
      help,
      labelNames: Object.keys(series[0]![0]),
      registers: [registry],
    });
    for (const [labels, value] of series) metric.set(labels, value!);
  }

  const seconds = ({ median, p90 }: Spread): Series[] =>
    Object.entries({ median, p90 }).map(([stat, ms]) => [{ stat }, ms && ms / 1000]);

  gauge(
    'items',
    'All items, by kind and state.',
    counts.map(({ count, ...labels }) => [labels, count]),
  );
  gauge('measured_items', 'The latest items, which the other gauges cover.', items);
  gauge('person_wait_seconds', 'How long an item waited on a person, in all.', seconds(personWait));
  gauge('queue_wait_seconds', 'How long an item waited for slots and the lane, in all.', seconds(queueWait));
  gauge('accepted_items', 'Items resolved on the approval of a reviewer.', accepted.count);
  gauge('accepted_seconds', 'From filing to an accepted result.', seconds(accepted));
  gauge('accepted_cost_usd', 'All known cost, for each accepted result.', cost.perAccepted);
  gauge(
    'cost_unknown_ratio',
    'The share of agent attempts that named no price.',
    cost.attempts ? cost.unpriced / cost.attempts : null,
  );
  gauge('built_items', 'Items that a builder started on.', rework.built);
  gauge('redone_items', 'Items that were built or repaired more than once.', rework.redone);
  gauge('deploys', 'Deploy commands that ended.', deploys.ended);
  gauge('verified_deploys', 'Deploys that production then reported live and healthy.', deploys.verified);
  return registry;
}
