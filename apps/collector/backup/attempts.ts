import { existsSync } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { layoutOf } from '../../../adapters/config/index.ts';
import { folderOf, isAttemptId } from '../../runner/folder.ts';
import { readKept, type Kept } from '../attempts/records.ts';

/** A backup lays its attempts out as a home does. */
export async function writeKept(backup: string, attempt: string, kept: Kept): Promise<void> {
  const folder = folderOf(backup, attempt);
  await mkdir(folder.path, { recursive: true, mode: 0o700 });
  for (const file of ['spec', 'brief', 'report'] as const)
    if (kept[file] !== null) await writeFile(folder[file], kept[file]);
}

export async function copyAttempts(home: string, backup: string): Promise<void> {
  const { attempts } = layoutOf(home);
  for (const attempt of (existsSync(attempts) ? await readdir(attempts) : []).filter(isAttemptId)) {
    await writeKept(backup, attempt, await readKept(folderOf(home, attempt)));
  }
}
