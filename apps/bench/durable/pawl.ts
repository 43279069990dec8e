import { setImmediate as nextTurn } from 'node:timers/promises';
import type * as Postgres from '../../../adapters/sql/postgres.ts';
import type * as Sqlite from '../../../adapters/sql/sqlite.ts';
import type * as Engine from '../../../core/engine/index.ts';
import { lap, lifecycle } from '../lifecycle.ts';
import type { Scratch } from '../scratch.ts';
import { effects, type Contender } from './contender.ts';

/** The built package, as its users import it. */
const shipped = <Module>(entry: string): Promise<Module> => import(`pawl/${entry}`) as Promise<Module>;

const { host, openEngine } = await shipped<typeof Engine>('engine');
export const { openSqliteStore } = await shipped<typeof Sqlite>('sqlite');
export const { openPostgresStore } = await shipped<typeof Postgres>('postgres');

export async function pawl({ defer }: Scratch, store: Engine.Store): Promise<Contender> {
  defer(() => store.close());
  const handler = {
    run(): void {
      effects.count++;
    },
  };
  const engine = await openEngine({ store, machines: [host(lifecycle, { launch: handler, push: handler })] });
  defer(() => engine.close());
  return {
    name: 'Pawl',
    async lap(id) {
      let job = lifecycle.initial.context;
      for (const { type, actor } of lap) {
        const sent = await engine.send(lifecycle, id, { type }, { actor });
        if (!sent.ok) throw new Error(sent.message);
        job = sent.stream.snapshot.context;
      }
      return job;
    },
    async settle() {
      while (engine.backlog() > 0) await nextTurn();
    },
  };
}
