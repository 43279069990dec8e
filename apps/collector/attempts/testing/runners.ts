// Runners outlive their collector, so whoever removes a home must end them first.
import { existsSync, readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { layoutOf } from '../../../../adapters/config/home.ts';
import { folderOf } from '../../../runner/folder.ts';
import { hasRunner, signalRunners } from '../look.ts';

const PATIENCE_MS = 90_000;

export async function endRunners(home) {
  const { attempts } = layoutOf(home);
  const folders = (existsSync(attempts) ? readdirSync(attempts) : []).map((attempt) => folderOf(home, attempt));
  const deadline = performance.now() + PATIENCE_MS;
  while (folders.some(hasRunner)) {
    if (performance.now() > deadline) throw new Error(`A runner in ${home} did not end.`);
    // At every look, since a runner that was still starting signs in late, and would wait minutes for its collector.
    for (const folder of folders) signalRunners(folder, 'SIGTERM');
    await sleep(50);
  }
}
