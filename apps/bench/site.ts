// An installation to measure: a config, a store with items in it, and the built `pawl serve` as a process of its own.
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { controlClient, type ControlClient } from '../../adapters/control/index.ts';
import { filingOf, priorities, work, type WorkInput } from '../../core/work/index.ts';
import { startCollector } from '../collector/index.ts';
import { end } from './processes.ts';
import type { Scratch } from './scratch.ts';

export const bin = fileURLToPath(new URL('../../dist/bin/pawl.js', import.meta.url));

export interface Site {
  readonly config: string;
  readonly home: string;
}

export interface Serving {
  readonly api: ControlClient;
  used(): Promise<{ cpuMs: number; megabytes: number }>;
  stop(): Promise<void>;
}

export function newSite(scratch: Scratch, { repo = '.', agent = ['false'] } = {}): Site {
  const folder = scratch.folder();
  const config = join(folder, 'pawl.yaml');
  const agents = JSON.stringify({ script: { kind: 'command', argv: agent } });
  writeFileSync(config, `repo: ${repo}\nhome: home\nlauncher: process\nagents: ${agents}\n`);
  return { config, home: join(folder, 'home') };
}

const subjects = ['coupon', 'refund', 'invoice', 'basket', 'address', 'receipt', 'search'];

/** One in ten needs a person, and one is an idea. The rest are resolved, unless all are to be open. */
function arrival(n: number, allOpen: boolean): WorkInput {
  const id = `item-${n}`;
  const idea = n % 10 === 1 || (allOpen && n % 10 !== 0);
  const filing = filingOf({
    kind: idea ? 'intent' : 'incident',
    title: `Order ${n} loses its ${subjects[n % subjects.length]}`,
    description: `Customer ${n % 997} saw the wrong total at checkout, and tried again with the same result.`,
    priority: priorities[n % 4]!,
  });
  if (idea) return { type: 'file', id, filing, gaps: [], idea };
  if (n % 10 !== 0) return { type: 'import', id, filing, gaps: [], resolved: true };
  return { type: 'file', id, filing, gaps: [{ name: 'brief', detail: 'Its brief cannot be read.' }], idea };
}

/** Files items through the engine, as a collector would. None starts an agent. */
export async function fill({ config }: Site, items: number, { allOpen = false } = {}): Promise<void> {
  const { hub, close } = await startCollector(config);
  let next = 0;
  async function clerk(): Promise<void> {
    while (next < items) {
      const n = next++;
      const event = arrival(n, allOpen);
      const sent = await hub.engine.send(work, `item-${n}`, event, {
        actor: event.type === 'file' ? 'owner' : 'system',
      });
      if (!sent.ok) throw new Error(sent.message);
    }
  }
  await Promise.all(Array.from({ length: 500 }, clerk)).finally(close);
}

async function listening(child: ChildProcess): Promise<void> {
  for await (const line of createInterface(child.stdout!)) if (line !== '') return;
  throw new Error('`pawl serve` did not start.');
}

/** Resolves once the collector listens. */
export async function serve({ defer }: Scratch, { config, home }: Site): Promise<Serving> {
  const execArgv = ['--import', new URL('gauge.mjs', import.meta.url).href];
  const child = fork(bin, ['serve', '--json', '--config', config], { execArgv, stdio: ['ignore', 'pipe', 2, 'ipc'] });
  const api = controlClient({ home });
  const stop = (): Promise<void> => api.close().finally(() => end(child));
  defer(stop);
  await listening(child);
  return {
    api,
    stop,
    async used() {
      child.send('used');
      return (await once(child, 'message'))[0] as never;
    },
  };
}
