// The collector: the engine on a store, with an adapter for each thing that the tables order, behind an HTTP API.
import { setMaxListeners } from 'node:events';
import { openEngine, type Stream } from '../../core/engine/index.ts';
import type { Snapshot } from '../../core/machine/index.ts';
import { LADDER, type Ladder } from '../../core/trust/index.ts';
import { stripControls } from '../../core/untrusted.ts';
import { messageOf } from '../runner/ending.ts';
import { createAttempts } from './attempts/index.ts';
import { newSecret } from './credentials.ts';
import { createFeed, paced } from './feed.ts';
import { openForge } from './github/forge.ts';
import { announce, holdHome } from './home.ts';
import { createApi } from './http/api.ts';
import { listenAgain } from './http/server.ts';
import type { Edges, Hub } from './hub.ts';
import { findItem, send } from './items.ts';
import { openMonitoring } from './monitors/index.ts';
import { readLadder } from './monitors/panel.ts';
import { duties, observers, tables } from './parts.ts';
import { releases } from './releases/index.ts';
import { takeSeat } from './seats/index.ts';
import { spread } from './seats/spread.ts';
import { openSettings } from './settings.ts';
import { openStorage, type Storage } from './storage.ts';

export { HomeInUseError } from './home.ts';

export interface CollectorOptions {
  /** The runner's bundle. By default it lies beside the bundle that this is part of. */
  readonly runner?: string;
  /** Hears of failures in the background. By default they go to standard error. */
  readonly report?: Edges['report'];
}

export interface Collector {
  /** Where this machine reaches it. */
  readonly url: string;
  readonly home: string;
  /** The owner's credential. */
  readonly token: string;
  readonly hub: Hub;
  /** Finishes the requests and commits under way, and lets go of the home. Runners carry on. */
  close(): Promise<void>;
}

type Lifetime = Pick<Edges, 'closing' | 'defer' | 'report'>;

const logFailure: Edges['report'] = (error, doing) =>
  console.error(stripControls(`Failed ${doing}: ${messageOf(error)}`));

/** Rejects with a `ConfigError`, a `StoreError` or a `HomeInUseError`, having let go of whatever it had taken. */
export async function startCollector(configFile: string, options: CollectorOptions = {}): Promise<Collector> {
  const { close, ...life } = lifetime(options.report ?? logFailure);
  try {
    const hub = await openHub(configFile, life, options);
    for (const duty of duties) await duty(hub);

    const { home, listen: address } = hub.settings.current();
    const token = newSecret();
    const server = await listenAgain(createApi(hub, token), address, home);
    life.defer(server.close);
    life.defer(announce(home, token, server.port));
    return { url: server.url, home, token, hub, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function lifetime(report: Edges['report']): Lifetime & Pick<Collector, 'close'> {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const cleanUps: (() => unknown)[] = [];
  let closed: Promise<void> | undefined;

  async function unwind(): Promise<void> {
    closing.abort();
    for (const cleanUp of cleanUps.toReversed()) {
      try {
        await cleanUp();
      } catch (error) {
        report(error, 'closing');
      }
    }
  }

  return {
    closing: closing.signal,
    defer: (cleanUp) => void cleanUps.push(cleanUp),
    report,
    close: () => (closed ??= unwind()),
  };
}

async function openHub(configFile: string, life: Lifetime, { runner }: CollectorOptions): Promise<Hub> {
  const { defer, report } = life;
  const settings = openSettings(configFile);
  defer(settings.close);
  defer(holdHome(settings.current().home));
  const storage = await openStorage(settings.current());
  defer(() => storage.close());
  const seats = await takeSeat({ ...life, settings });

  const attempts = createAttempts({
    config: settings.fresh,
    runner,
    onError: (error) => report(error, 'watching an attempt'),
    async tell(item, event, eventId) {
      const hub = await running;
      return send(hub, await findItem(hub, item), event, { actor: 'system', eventId });
    },
  });
  const local = { attempts, releases: releases(settings.current), closing: life.closing };
  const running: Promise<Hub> = run(
    {
      ...life,
      running: () => running,
      settings,
      store: storage.store,
      seats,
      ...(seats ? spread(seats, local, report) : local),
      forge: openForge(settings.current),
      feed: createFeed(),
    },
    storage,
  );
  return running;
}

async function run(edges: Edges, storage: Storage): Promise<Hub> {
  const { store, settings, attempts, feed, defer, report } = edges;
  const served = new Map(tables.map((serve) => serve(edges)).map((table) => [table.hosted.machine.name, table]));
  const observing = await Promise.all(observers.map(async (observe) => observe(edges, served)));
  settings.climb(await readLadder(edges));
  const engine = await openEngine({
    store,
    machines: [...served.values()].map(({ hosted }) => hosted),
    company: edges.seats ?? undefined,
    policy: settings.policy,
    observers: [...storage.observers, ...observing.filter((observer) => observer !== null)],
    onError: report,
  });
  defer(() => engine.close());
  defer(() => attempts.close());
  const publishSoon = paced(feed);
  engine.subscribe(({ stream, entry }) => {
    const { machine, id, revision } = stream;
    if (id === LADDER) settings.climb(stream as Stream<Snapshot<string, Ladder>>);
    const publish = entry.event.actor === 'monitor' ? publishSoon : feed.publish;
    publish({ type: served.get(machine)?.view ? 'item' : 'desk', id, revision });
  });
  const cards = storage.attach({ engine, policy: settings.policy, onChange: () => feed.publish({ type: 'panels' }) });
  const running = { ...edges, engine, tables: served, cards };
  return { ...running, monitoring: await openMonitoring(running) };
}
