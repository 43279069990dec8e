// Clears away the logs and workspaces of items that have ended. Records, briefs, results and commits always stay.
import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { layoutOf } from '../../adapters/config/index.ts';
import { MINUTE_MS } from '../../core/time.ts';
import { readJson } from '../runner/files.ts';
import { folderOf, isAttemptId, type Folder } from '../runner/folder.ts';
import { cloneOf } from '../runner/ending.ts';
import type { Spec } from '../runner/spec.ts';
import type { Hub } from './hub.ts';
import { keepRounds } from './monitors/rounds.ts';
import { tidy } from './releases/tidy.ts';

const EVERY_MS = 60 * MINUTE_MS;

export function keepRetention(hub: Hub): void {
  const tell = (error: unknown): void => (error ? hub.report(error, 'clearing old logs and workspaces') : undefined);
  keepRounds(hub, () => {
    const { retention } = hub.settings.current();
    if (retention === undefined) return [];
    const run = (signal: AbortSignal): Promise<void> => clear(hub, Date.now() - retention, signal, tell);
    return [{ name: `retention ${retention}`, setting: null, everyMs: EVERY_MS, run, tell }];
  });
}

async function clear(hub: Hub, before: number, signal: AbortSignal, tell: (error: unknown) => void): Promise<void> {
  const config = hub.settings.current();
  const { attempts } = layoutOf(config.home);
  for (const attempt of (existsSync(attempts) ? await readdir(attempts) : []).filter(isAttemptId)) {
    if (signal.aborted) return;
    const folder = folderOf(config.home, attempt);
    if (![folder.log, folder.workspace].some(existsSync) || (await endedAt(hub, folder)) > before) continue;
    try {
      // Tidying anchors a writer's files first, and leaves a workspace where it cannot.
      if (existsSync(folder.workspace)) await tidy(config.home, { ...cloneOf(config), signal }, [attempt]);
      await Promise.all([folder.log, folder.output].map((file) => rm(file, { force: true })));
    } catch (error) {
      tell(error);
    }
  }
}

/** The time of the last event of the attempt's item, or infinity while that item is open. */
async function endedAt({ store, tables }: Hub, folder: Folder): Promise<number> {
  const item = readJson<Spec>(folder.spec)?.order.item;
  const stream = item === undefined ? undefined : (await store.load(item))?.stream;
  if (!stream || tables.get(stream.machine)?.hosted.listing?.(stream.snapshot).open !== false) return Infinity;
  const [last] = await store.history(stream.id, { after: stream.revision - 1, limit: 1 });
  return last?.event.at ?? Infinity;
}
