import { reachable } from '../../../adapters/config/index.ts';
import { controlClient, type Address } from '../../../adapters/control/index.ts';
import type { Edge } from './check.ts';

async function greet(address: Address, signal: AbortSignal): Promise<string> {
  const api = controlClient({ ...address, timeoutMs: 10_000 });
  try {
    await api.get('/items?limit=1', { signal });
    return 'It answers, and accepts the token.';
  } finally {
    await api.close();
  }
}

export const collector: Edge = ({ home, listen }) => {
  const mend = 'Start it with `pawl serve`.';
  const absent = ({ message }: Error) => ({ detail: message, mend });
  return [
    { name: 'collector', mend, run: (signal) => greet({ home, host: reachable(listen.host) }, signal).catch(absent) },
  ];
};

export const harnesses: Edge = (config) =>
  config.harnesses.map((harness) => ({
    name: `harness ${harness.id}`,
    mend: `Start it, or correct \`harnesses.${harness.id}\`.`,
    run: (signal) => greet(harness, signal),
  }));
