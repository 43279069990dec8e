import { createWriteStream, existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { layoutOf, type Config } from '../../../adapters/config/index.ts';
import { writeBundle } from '../../../adapters/git/index.ts';
import { cloneOf } from '../../runner/ending.ts';
import { copyAttempts } from './attempts.ts';
import { BackupError, names, seal, type Gap } from './format.ts';
import { recordsOf } from './records.ts';
import { copyFromSeats } from './seats.ts';

export interface Summary {
  readonly takenAt: string;
  readonly items: number;
  readonly missing: readonly Gap[];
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
    const missing = await copyFromSeats(config, draft);
    await writeBundle(cloneOf(config), join(draft, names.commits));
    await seal(draft, { takenAt, missing });
    await rename(draft, folder);
    return { takenAt, items, missing };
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
