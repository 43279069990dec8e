import { createReadStream, existsSync } from 'node:fs';
import { copyFile, cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { layoutOf, type Config } from '../../../adapters/config/index.ts';
import { readBundle } from '../../../adapters/git/index.ts';
import { liveAttempt, type Attempts } from '../../../core/attempt/index.ts';
import type { Commit, Store, Whole } from '../../../core/engine/index.ts';
import { cloneOf, failedReport, failure } from '../../runner/ending.ts';
import { readJson, replaceFile, storeOnce } from '../../runner/files.ts';
import { folderOf, signedIn } from '../../runner/folder.ts';
import type { Spec } from '../../runner/spec.ts';
import { newSecret } from '../credentials.ts';
import { holdHome } from '../home.ts';
import { openStorage } from '../storage.ts';
import type { Summary } from './backup.ts';
import { BackupError, names, verify } from './format.ts';
import { recordsOf } from './records.ts';
import { keepFromSeats } from './seats.ts';

/** Streams that are written side by side, and so share their syncs. */
const AT_ONCE = 200;

/** Into the config's store and home, whatever kind of store the backup came from. */
export async function restore(config: Config, folder: string): Promise<Summary> {
  const { takenAt, missing, files } = await verify(folder);
  const { keys, restoring } = layoutOf(config.home);
  const letGo = holdHome(config.home);
  try {
    for await (const { stream } of recordsOf(config)) {
      throw new BackupError('store-not-empty', `The store already holds ${stream.id}. Restore into an empty one.`);
    }
    await rm(restoring, { force: true });
    if (existsSync(join(folder, names.keys))) await cp(join(folder, names.keys), keys, { recursive: true });
    if (names.commits in files) await readBundle(cloneOf(config), join(folder, names.commits));
    for (const name of Object.keys(files).filter((file) => file.startsWith(`${names.attempts}/`))) {
      await restoreFile(config, join(folder, name));
    }

    const storage = await openStorage(config);
    replaceFile(restoring, folder, { flush: true });
    const items = await restoreStreams(config, storage.store, join(folder, names.streams)).finally(() =>
      storage.close(),
    );
    await rm(restoring);
    return { takenAt, items, missing };
  } finally {
    letGo();
  }
}

async function restoreFile(config: Config, file: string): Promise<void> {
  const { attempt, path, spec } = folderOf(config.home, basename(dirname(file)));
  const target = join(path, basename(file));
  await mkdir(path, { recursive: true, mode: 0o700 });
  if (target === spec) await storeOnce(spec, { ...readJson<Spec>(file), config, token: `${attempt}.${newSecret()}` });
  else await copyFile(file, target);
}

async function restoreStreams(config: Config, store: Store, file: string): Promise<number> {
  let items = 0;
  const batch: Whole[] = [];
  const barred: string[] = [];
  for await (const line of createInterface(createReadStream(file))) {
    const whole = JSON.parse(line) as Whole;
    if (whole.listing) items++;
    const context = whole.stream.snapshot.context as Attempts | null;
    const live = context?.attempts && liveAttempt(context);
    if (live) barred.push(live.id);
    if (batch.push(whole) === AT_ONCE) await write(config, store, batch.splice(0));
  }
  await write(config, store, batch);
  for (const attempt of barred) await barLaunch(config.home, attempt);
  await keepFromSeats(config, barred);
  return items;
}

/** An attempt that was live may have started, and even ended, since. Its stored result stands; else it is interrupted. */
async function barLaunch(home: string, attempt: string): Promise<void> {
  const folder = folderOf(home, attempt);
  // This is the home where it ran, so the collector can find out for itself.
  if (signedIn(folder).length > 0) return;
  const { path, stop, report } = folder;
  await mkdir(path, { recursive: true, mode: 0o700 });
  await writeFile(stop, '');
  await storeOnce(report, failedReport(attempt, failure('interrupted', 'It was under way when the backup was taken.')));
}

async function write(config: Config, store: Store, batch: readonly Whole[]): Promise<void> {
  async function commit(made: Commit): Promise<void> {
    if ((await store.commit(made)) === 'committed') return;
    throw new BackupError('store-not-empty', `Something else wrote ${made.stream.id} during the restore.`);
  }

  // Only the last snapshot is kept, so those on the way to it are empty, unless a card has to be drawn from them.
  async function leadUp({ stream, history }: Whole): Promise<void> {
    const snapshot = config.store === 'kanboard' ? stream.snapshot : { state: '', context: null };
    for (const entry of history.slice(0, -1)) {
      await commit({
        stream: { ...stream, revision: entry.revision, snapshot },
        entry,
        outbox: [],
        dueAt: null,
        listing: null,
      });
    }
  }

  await Promise.all(batch.map(leadUp));
  await Promise.all(batch.map(({ history, ...last }) => commit({ ...last, entry: history.at(-1)! })));
}
