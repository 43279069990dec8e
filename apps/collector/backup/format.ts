// A backup is a folder of plain files. Its manifest is written last, and vouches for each of the others.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { open, readdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { storeOnce } from '../../runner/files.ts';

const VERSION = 1;

export const names = {
  manifest: 'manifest.json',
  /** A line for each stream, whole. */
  streams: 'streams.jsonl',
  commits: 'commits.bundle',
  attempts: 'attempts',
  /** Public ones only. */
  keys: 'keys',
} as const;

export class BackupError extends Error {
  override readonly name = 'BackupError';
  readonly code: 'backup-exists' | 'backup-damaged' | 'backup-too-new' | 'store-not-empty';

  constructor(code: BackupError['code'], message: string) {
    super(message);
    this.code = code;
  }
}

const versioned = z.looseObject({ version: z.int().positive() });
const gap = z.object({ seat: z.string(), attempts: z.int(), why: z.string() });
const manifest = z.object({ takenAt: z.string(), missing: z.array(gap), files: z.record(z.string(), z.string()) });

/** A seat that could not be asked, and how many of its attempts the backup therefore lacks. */
export type Gap = z.output<typeof gap>;

export const describeGap = ({ seat, attempts, why }: Gap): string =>
  `The backup lacks the briefs and results of the seat ${seat}. Attempts: ${attempts}. ${why}`;

async function digestOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}

async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => relative(folder, join(entry.parentPath, entry.name)));
}

/** Makes each file private and durable, and then lists it. */
export async function seal(folder: string, about: { takenAt: string; missing: Gap[] }): Promise<void> {
  const files: Record<string, string> = {};
  for (const name of await filesIn(folder)) {
    const file = await open(join(folder, name));
    await Promise.all([file.chmod(0o600), file.sync()]).finally(() => file.close());
    files[name] = await digestOf(join(folder, name));
  }
  await storeOnce(join(folder, names.manifest), { version: VERSION, ...about, files });
}

/** Gives the manifest of a backup that is whole, and that this version can read. */
export async function verify(folder: string): Promise<z.output<typeof manifest>> {
  const damaged = (why: string): BackupError =>
    new BackupError('backup-damaged', `${folder} is not a whole backup: ${why}.`);
  const unreadable = (): never => {
    throw damaged(`its ${names.manifest} is missing or cannot be read`);
  };

  const found = await readFile(join(folder, names.manifest), 'utf8')
    .then((text) => versioned.parse(JSON.parse(text)))
    .catch(unreadable);
  if (found.version > VERSION) {
    const why = `The backup ${folder} has version ${found.version}, and this Pawl reads up to ${VERSION}. Upgrade Pawl.`;
    throw new BackupError('backup-too-new', why);
  }
  const listed = manifest.safeParse(found).data ?? unreadable();
  for (const name of new Set([names.streams, ...Object.keys(listed.files)])) {
    if (!existsSync(join(folder, name))) throw damaged(`${name} is missing`);
    if ((await digestOf(join(folder, name))) !== listed.files[name]) throw damaged(`${name} has been altered`);
  }
  return listed;
}
