// An installation to measure: a config, a store with items in it, and the built `pawl serve` as a process of its own.
import { fork, type ChildProcess, type ForkOptions } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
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

export interface Used {
  readonly cpuMs: number;
  readonly megabytes: number;
  readonly peakMegabytes: number;
}

export interface Serving {
  readonly url: string;
  readonly api: ControlClient;
  used(): Promise<Used>;
  stop(): Promise<void>;
}

export function newSite(scratch: Scratch, { repo = '.', agent = ['false'], more = {} } = {}): Site {
  const folder = scratch.folder();
  const config = join(folder, 'pawl.yaml');
  const agents = { script: { kind: 'command', argv: agent } };
  writeFileSync(config, stringify({ repo, home: 'home', launcher: 'process', agents, ...more }));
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

async function listening(child: ChildProcess): Promise<string> {
  for await (const line of createInterface(child.stdout!)) {
    const url = /http:[^"]+/.exec(line);
    if (url) return url[0];
  }
  throw new Error('`pawl serve` did not start.');
}

/** Starts a command of `pawl` with the gauge in it. */
export const gauged = (words: readonly string[], options: ForkOptions): ChildProcess =>
  fork(bin, words, { execArgv: ['--import', new URL('gauge.mjs', import.meta.url).href], ...options });

/** Resolves once the collector listens. */
export async function serve({ defer }: Scratch, { config, home }: Site): Promise<Serving> {
  const child = gauged(['serve', '--json', '--config', config], { stdio: ['ignore', 'pipe', 2, 'ipc'] });
  const api = controlClient({ home });
  const stop = (): Promise<void> => api.close().finally(() => end(child));
  defer(stop);
  return {
    url: await listening(child),
    api,
    stop,
    async used() {
      child.send('used');
      return (await once(child, 'message'))[0] as never;
    },
  };
}
