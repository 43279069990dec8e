import { createWriteStream, existsSync } from 'node:fs';
import { copyFile, cp, mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { layoutOf, type Config } from '../../../adapters/config/index.ts';
import { writeBundle } from '../../../adapters/git/index.ts';
import { cloneOf } from '../../runner/ending.ts';
import { readJson } from '../../runner/files.ts';
import { folderOf, isAttemptId, type Folder } from '../../runner/folder.ts';
import type { Spec } from '../../runner/spec.ts';
import { BackupError, names, seal } from './format.ts';
import { recordsOf } from './records.ts';

export interface Summary {
  readonly takenAt: string;
  readonly items: number;
}

/** The folder appears whole or not at all. No collector is needed, and none is held up. */
export async function backUp(config: Config, folder: string): Promise<Summary> {
  if (existsSync(folder) && (await readdir(folder)).length > 0) {
    throw new BackupError('backup-exists', `${folder} is not empty. Name a new folder.`);
  }
  await mkdir(dirname(folder), { recursive: true });
  const draft = await mkdtemp(`${folder}.partial-`);
  try {
    // A commit is anchored before its result is stored, and that before the store hears. So each is copied after
    // whatever can point to it.
    const takenAt = new Date().toISOString();
    const items = await writeStreams(config, join(draft, names.streams));
    await copyAttempts(config.home, draft);
    const { keys } = layoutOf(config.home);
    if (existsSync(keys)) await cp(keys, join(draft, names.keys), { recursive: true });
    await writeBundle(cloneOf(config), join(draft, names.commits));
    await seal(draft, takenAt);
    await rename(draft, folder);
    return { takenAt, items };
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function writeStreams(config: Config, file: string): Promise<number> {
  let items = 0;
  async function* lines(): AsyncGenerator<string> {
    for await (const whole of recordsOf(config)) {
      if (whole.listing) items++;
      yield `${JSON.stringify(whole)}\n`;
    }
  }
  await pipeline(lines, createWriteStream(file));
  return items;
}

async function copyAttempts(home: string, draft: string): Promise<void> {
  const { attempts } = layoutOf(home);
  for (const attempt of (existsSync(attempts) ? await readdir(attempts) : []).filter(isAttemptId)) {
    await copyAttempt(folderOf(home, attempt), join(draft, names.attempts, attempt));
  }
}

async function copyAttempt(from: Folder, to: string): Promise<void> {
  await mkdir(to, { recursive: true, mode: 0o700 });
  const spec = readJson<Spec>(from.spec);
  if (spec) {
    // The rest of a spec is a credential, and a config that may hold more.
    const { order, brief, limits } = spec;
    await writeFile(join(to, basename(from.spec)), JSON.stringify({ order, brief, limits }));
  }
  for (const file of [from.brief, from.report].filter(existsSync)) await copyFile(file, join(to, basename(file)));
}
