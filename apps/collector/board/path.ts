// The way that one item has come, and its table's diagram to draw it on.
import type { Entry, Stream } from '../../../core/engine/index.ts';
import type { Hub } from '../hub.ts';

export interface Step {
  readonly from: string;
  readonly to: string;
  readonly label: string;
  /** The label of the action that caused it, if one did. */
  readonly action: string | null;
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
    .map(({ from, to, event }) => ({
      from,
      to,
      label: table.states[to]?.label ?? to,
      action: table.events[event.type]?.label ?? null,
      at: event.at,
    }));
  const { toPathSvg } = await import('../../../core/machine/diagram/index.ts');
  return { svg: await toPathSvg(table, steps), steps };
}
