// One seat installs the repair of a gate, and any may run that gate next. So each is told which repair it must have.
import type { Order } from '../../../core/attempt/index.ts';
import { gateIncident } from '../../../core/run/protocol.ts';
import type { WorkSnapshot } from '../../../core/work/index.ts';
import type { Spec } from '../../runner/spec.ts';
import type { Edges } from '../hub.ts';

export async function withRepair({ seats, store }: Edges, order: Order): Promise<Spec['order']> {
  if (!seats || order.role !== 'gate') return order;
  const { phases, current } = order.plan!;
  const { streams } = await store.list({ idPrefix: gateIncident(''), limit: 1_000 });
  const [latest] = streams
    .map(({ snapshot }) => (snapshot as WorkSnapshot).context)
    .filter(({ gate }) => gate?.name === phases[current]!.gate)
    .flatMap(({ attempts }) => attempts)
    .flatMap(({ report, endedAt }) => (report?.type === 'installed' ? { repair: report.commit, at: endedAt! } : []))
    .toSorted((a, b) => b.at - a.at);
  return latest ? { ...order, repair: latest.repair } : order;
}
