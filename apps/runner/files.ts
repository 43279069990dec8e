// Small files that two processes share. A reader sees a whole file or none.
import { randomUUID } from 'node:crypto';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { link, open, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

const draftOf = (file: string): string => `${file}.${randomUUID()}.tmp`;

/** Null if the file is missing, or was left empty by a power cut. */
export function readJson<T>(file: string): T | null {
  try {
    return JSON.parse(readFileSync(file, 'utf8') || 'null') as T | null;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null;
    throw error;
  }
}

/** Only the owner can read it. */
export function replaceFile(file: string, text: string, { flush = false } = {}): void {
  const draft = draftOf(file);
  writeFileSync(draft, text, { mode: 0o600, flush });
  renameSync(draft, file);
}

/** For what matters only until the machine stops. */
export const jot = (file: string, value: unknown): void => replaceFile(file, JSON.stringify(value));

/** Puts a value on disk, unless the file already has one. Gives the value that stands. */
export async function storeOnce<T>(file: string, value: T): Promise<T> {
  const draft = draftOf(file);
  try {
    await writeFile(draft, JSON.stringify(value, null, 2), { mode: 0o600, flush: true });
    await link(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    return readJson(file) as T;
  } finally {
    await rm(draft, { force: true });
  }
  const folder = await open(dirname(file));
  await folder.sync().finally(() => folder.close());
  return value;
}
