import { randomUUID } from 'node:crypto';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { processLauncher } from '../../../adapters/process/index.ts';
import { systemdLauncher, userManagerAnswers } from '../../../adapters/systemd/index.ts';
import type { Launcher } from '../../../core/attempt/index.ts';

export const launchers = { process: processLauncher, systemd: systemdLauncher };

export async function chooseLauncher(setting: Launcher['name'] | 'auto'): Promise<Launcher> {
  if (setting !== 'auto') return launchers[setting];
  return (await userManagerAnswers()) ? systemdLauncher : processLauncher;
}

/** Launches Node as a runner would be launched, with no agent and no provider. Rejects with the cause if that fails. */
export async function canary(launcher: Launcher): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'pawl-canary-'));
  const output = join(folder, 'output');
  try {
    const argv = [process.execPath, '--version'] as const;
    const handle = await launcher.start({ id: `canary-${randomUUID()}`, argv, output, limitMs: 30_000 });
    while (await launcher.running(handle)) await sleep(20);
    const printed = (await readFile(output, 'utf8')).trim();
    if (printed !== process.version) throw new Error(`The canary should print ${process.version}, not "${printed}".`);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
