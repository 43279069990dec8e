import { peer } from '../peers.ts';
import type { Scratch } from '../scratch.ts';
import { workflow, type Contender } from './contender.ts';

interface Dbos {
  setConfig(config: object): void;
  registerWorkflow<T>(run: () => Promise<T>, options: { name: string }): () => Promise<T>;
  runStep<T>(step: () => Promise<T>, options: { name: string }): Promise<T>;
  withNextWorkflowID<T>(id: string, start: () => Promise<T>): Promise<T>;
  launch(): Promise<void>;
  shutdown(): Promise<void>;
}

export async function dbos({ defer }: Scratch, systemDatabaseUrl: string): Promise<Contender> {
  const { DBOS } = peer<{ DBOS: Dbos }>('@dbos-inc/dbos-sdk');
  const quiet = { enableOTLP: false, tracingEnabled: false, runAdminServer: false, logLevel: 'error' };
  // A connection for every item under way, so that PostgreSQL can group their commits.
  DBOS.setConfig({ name: 'bench', systemDatabaseUrl, systemDatabasePoolSize: 66, ...quiet });
  const lap = DBOS.registerWorkflow(() => workflow((name, step) => DBOS.runStep(async () => step(), { name })), {
    name: 'lap',
  });
  await DBOS.launch();
  defer(() => DBOS.shutdown());
  return { name: 'DBOS', lap: (id) => DBOS.withNextWorkflowID(id, lap) };
}
