// The collector's side of an attempt. Every call may be repeated, also by a later collector: the state is on disk.
import { setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Config } from '../../../adapters/config/index.ts';
import type { Order, Report } from '../../../core/attempt/index.ts';
import { folderOf, type Folder } from '../../runner/folder.ts';
import { launch } from './launch.ts';
import { hasRunner, salvage, signalRunners, storedReport, unadmitted } from './look.ts';
import { attemptOf, followLog, lastActivity, readBrief, readKept, readLog } from './records.ts';
import type { Activity, Brief, Holder, Kept, LogPart } from './records.ts';
import { follow, usualPace, type Pace, type Pulse, type Watch } from './watch.ts';

export { canary, chooseLauncher } from './launchers.ts';
export type { Activity, Brief, Holder, Kept, LogPart } from './records.ts';
export { reportId, type Pulse } from './watch.ts';

export interface AttemptsOptions {
  /** Read afresh for every launch. `home` is read once. */
  readonly config: () => Config;
  /** Sends an event to an item. It resolves once the table has accepted or refused it. */
  readonly tell: (item: string, event: Report | Pulse, eventId: string) => Promise<unknown>;
  /** A look at an attempt failed. The next one is made all the same. */
  readonly onError: (error: unknown) => void;
  /** The runner's bundle. By default it lies beside the bundle that this is part of. */
  readonly runner?: string;
  readonly pace?: Pace;
}

/** An attempt that the table holds to be live, and whether it has granted the claim. */
export type Live = Holder & { readonly claimed: boolean };

export interface Attempts {
  /** Gives an `admission-failed` report only if it is certain that nothing can run. */
  launch(order: Order): Promise<Report | null>;
  /** Asks the runner to end. It still anchors the tree and reports. */
  stop(which: { attempt: string }): Promise<void>;
  /** For a deadline: the report, or null while the runner lives. */
  inspect(live: Live): Promise<Report | null>;
  /** Tells the table of a stored result, a dead runner, and a heartbeat that stops or returns. */
  watch(live: Live): void;
  /** Whose runner a credential belongs to. */
  attemptOf(token: string): Holder | null;
  /** Whether it may yet write to its log. */
  isRunning(attempt: string): boolean;
  lastActivity(attempt: string): Activity;
  /** The log from a byte offset to its present end. A negative offset counts back from the end. */
  readLog(attempt: string, offset?: number, limit?: number): LogPart | Promise<LogPart>;
  /** The same, going on as the log grows until the attempt ends or the signal aborts. */
  followLog(attempt: string, offset?: number, signal?: AbortSignal): AsyncGenerator<Buffer>;
  readBrief(attempt: string): Promise<Brief | null>;
  readKept(attempt: string): Promise<Kept>;
  /** Ends the watches. Runners carry on. */
  close(): Promise<void>;
}

/** A runner that has waited out the collector's absence asks again within a second. */
async function claimArrives(folder: Folder): Promise<boolean> {
  for (let tries = 0; tries < 50 && hasRunner(folder) && !existsSync(folder.heartbeat); tries++) await sleep(100);
  return existsSync(folder.heartbeat);
}

export function createAttempts(options: AttemptsOptions): Attempts {
  const { config, tell, onError, pace = usualPace } = options;
  const runner = options.runner ?? fileURLToPath(new URL('runner.js', import.meta.url));
  const { home } = config();
  const launching = new Map<string, Promise<Report | null>>();
  const watches = new Map<string, { watch: Watch; done: Promise<unknown> }>();
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const isRunning = (attempt: string): boolean =>
    launching.has(attempt) || watches.has(attempt) || hasRunner(folderOf(home, attempt));

  return {
    async launch(order) {
      const { attempt } = order;
      const launched =
        launching.get(attempt) ??
        launch(config, order, folderOf(home, attempt), runner).finally(() => launching.delete(attempt));
      launching.set(attempt, launched);
      return launched;
    },

    async stop({ attempt }) {
      const folder = folderOf(home, attempt);
      await mkdir(folder.runners, { recursive: true, mode: 0o700 });
      await writeFile(folder.stop, '');
      signalRunners(folder, 'SIGTERM');
      // A runner that was killed may have left its agent at work.
      if (existsSync(folder.heartbeat) && !hasRunner(folder)) await salvage(folder);
    },

    async inspect({ attempt, claimed }) {
      const folder = folderOf(home, attempt);
      const stored = storedReport(folder);
      if (stored) return stored;
      if (!claimed && !(await claimArrives(folder))) return unadmitted(folder);
      return hasRunner(folder) ? null : salvage(folder);
    },

    watch({ item, attempt, claimed }) {
      const known = watches.get(attempt)?.watch;
      if (known) return void (known.claimed ||= claimed);
      const watch: Watch = {
        folder: folderOf(home, attempt),
        tell: (event, eventId) => tell(item, event, eventId),
        signal: closing.signal,
        claimed,
        pace,
        onError,
      };
      watches.set(attempt, { watch, done: follow(watch).finally(() => watches.delete(attempt)) });
    },

    attemptOf: (token) => attemptOf(home, token),
    isRunning,
    lastActivity: (attempt) => lastActivity(folderOf(home, attempt)),
    readLog: (attempt, offset = 0, limit) => readLog(folderOf(home, attempt), offset, limit),
    followLog(attempt, offset = 0, signal) {
      const folder = folderOf(home, attempt);
      return followLog(folder, offset, () => signal?.aborted || closing.signal.aborted || !isRunning(attempt));
    },
    readBrief: (attempt) => readBrief(folderOf(home, attempt)),
    readKept: (attempt) => readKept(folderOf(home, attempt)),

    async close() {
      closing.abort();
      await Promise.all([...watches.values()].map(({ done }) => done));
    },
  };
}
