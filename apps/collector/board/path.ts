// The way that one item has come, on the part of its table's diagram that concerns it.
import type { Entry, Stream } from '../../../core/engine/index.ts';
import type { Table } from '../../../core/machine/index.ts';
import type { Hub } from '../hub.ts';

export interface Step {
  readonly from: string;
  readonly to: string;
  readonly label: string;
  readonly at: number;
}

export interface Path {
  readonly svg: string;
  readonly steps: readonly Step[];
}

export async function historyOf({ store }: Hub, { id, revision }: Stream): Promise<readonly Entry[]> {
  return store.history(id, { after: 0, limit: revision });
}

export async function pathOf(hub: Hub, stream: Stream): Promise<Path> {
  const { table } = hub.tables.get(stream.machine)!.hosted.machine;
  const steps = (await historyOf(hub, stream))
    .filter(({ from, to }) => from !== to)
    .map(({ from, to, event }) => ({ from, to, label: labelOf(table, to), at: event.at }));
  const { svgOf } = await import('../../../core/machine/diagram/index.ts');
  return { svg: await svgOf(dotOf(table, steps)), steps };
}

const labelOf = (table: Table, state: string): string => table.states[state]?.label ?? state;

/** The main way and every detour that was taken, under the same classes as the whole diagram has. */
function dotOf(table: Table, steps: readonly Step[]): string {
  const way = table.mainWay ?? [];
  const states = new Set([...way, ...steps.map(({ to }) => to)]);
  const main = way.slice(1).map((to, index) => ({ from: way[index]!, to }));
  const arrow = ({ from, to }: Pick<Step, 'from' | 'to'>): string => {
    const weight = main.some((edge) => edge.from === from && edge.to === to) ? 100 : 1;
    return `"${from}" -> "${to}" [class="from-${from} to-${to}", weight=${weight}]`;
  };
  return [
    'digraph { bgcolor=transparent; ranksep=0.18; nodesep=0.35',
    'node [shape=box, style=rounded, fontname=Helvetica, fontsize=9.5, height=0.27, width=1.25]',
    'edge [arrowsize=0.45]',
    ...[...states].map(
      (state) => `"${state}" [class="state state-${state}", label=${JSON.stringify(labelOf(table, state))}]`,
    ),
    ...new Set([...main, ...steps.filter(({ from }) => states.has(from))].map(arrow)),
    '}',
  ].join('\n');
}
