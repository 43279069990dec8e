import { desk, DESK, type Desk } from '../../../core/desk/index.ts';
import { host, type Stream } from '../../../core/engine/index.ts';
import type { Snapshot } from '../../../core/machine/index.ts';
import { ladder, LADDER } from '../../../core/trust/index.ts';
import type { Hub } from '../hub.ts';
import type { Served } from './served.ts';

export const serveDesk = (): Served => ({ hosted: host(desk, {}) });

export async function readDesk({ engine }: Pick<Hub, 'engine'>): Promise<Stream<Snapshot<string, Desk>>> {
  return (await engine.read(desk, DESK)) ?? { id: DESK, machine: desk.name, revision: 0, snapshot: desk.initial };
}

/** More slots, or a larger budget or allowance, must reach those in line, also if the config changed while no collector ran. */
export async function tickOnChange({ engine, settings, report }: Hub): Promise<void> {
  const ticking = [{ type: 'tick' }, { actor: 'system' }] as const;
  const tick = (): Promise<unknown> =>
    Promise.all([engine.send(desk, DESK, ...ticking), engine.send(ladder, LADDER, ...ticking)]);
  settings.onChange(() => void tick().catch((error) => report(error, 'telling the desk of a new policy')));
  await tick();
}
