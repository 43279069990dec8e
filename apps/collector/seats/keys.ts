import { mkdir, readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { replaceFile } from '../../runner/files.ts';
import type { Seats } from './index.ts';

/** Gives the other seats this one's public keys, and takes theirs, so that any can check what any has signed. */
export async function swapKeys(seats: Seats, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const held = (await readdir(folder)).filter((name) => name.endsWith('.pem'));
  const own = await Promise.all(held.map(async (name) => ({ name, pem: await readFile(join(folder, name), 'utf8') })));
  for (const { name, pem } of await seats.swapKeys(own)) replaceFile(join(folder, basename(name)), pem);
}
