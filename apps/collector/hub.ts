// What the parts of a collector are given to work with.
import type { Engine, Store } from '../../core/engine/index.ts';
import type { Attempts } from './attempts/index.ts';
import type { Feed } from './feed.ts';
import type { Forge } from './github/forge.ts';
import type { Monitoring } from './monitors/index.ts';
import type { Releases } from './releases/index.ts';
import type { Seats } from './seats/index.ts';
import type { Settings } from './settings.ts';
import type { Cards } from './storage.ts';
import type { Served } from './tables/served.ts';

/** What there is before the engine starts, and so what handlers and observers may use. */
export interface Edges {
  readonly settings: Settings;
  readonly store: Store;
  /** Null unless the store is PostgreSQL. */
  readonly seats: Seats | null;
  readonly attempts: Attempts;
  readonly releases: Releases;
  readonly forge: Forge;
  readonly feed: Feed;
  /** The rest, for a handler that must send an event of its own. */
  readonly running: () => Promise<Hub>;
  /** Aborts when the collector begins to close. */
  readonly closing: AbortSignal;
  /** Runs at close, latest first. */
  readonly defer: (cleanUp: () => unknown) => void;
  /** For a failure in the background, where nobody is waiting for an answer. */
  readonly report: (error: unknown, doing: string) => void;
}

export interface Running extends Edges {
  readonly engine: Engine;
  /** By the name of the table. */
  readonly tables: ReadonlyMap<string, Served>;
  /** Null where no Kanboard is configured. */
  readonly cards: Cards | null;
}

export interface Hub extends Running {
  readonly monitoring: Monitoring;
}
