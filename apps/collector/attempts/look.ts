// What can be known of an attempt from its folder and its processes. Time alone never proves that a runner is gone.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { removeWorkspace } from '../../../adapters/git/index.ts';
import { isAlive, signalGroup, signalProcess, type Identity } from '../../../adapters/process/index.ts';
import { isWriter, type Report } from '../../../core/attempt/index.ts';
import { cloneOf, conclude, failedReport, failure } from '../../runner/ending.ts';
import { readJson, storeOnce } from '../../runner/files.ts';
import { signedIn, type Folder } from '../../runner/folder.ts';
import type { Spec } from '../../runner/spec.ts';
import type { Receipt } from './launch.ts';
import { launchers } from './launchers.ts';

export const storedReport = (folder: Folder): Report | null => readJson(folder.report);

/** When the file last changed, in milliseconds since the epoch. */
export const changedAt = (file: string): number | null => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? null;

/** A runner signs in before it claims, so a claimed attempt with no live signature has no runner. */
export const hasRunner = (folder: Folder): boolean => signedIn(folder).some(isAlive);

/** Whether a runner was launched and has ended, before the claim or after it. */
export async function launchEnded(folder: Folder): Promise<boolean> {
  const receipt = readJson<Receipt>(folder.receipt);
  if (hasRunner(folder)) return false;
  if (receipt === null) return signedIn(folder).length > 0;
  return !(await launchers[receipt.launcher].running(receipt.handle)) && !hasRunner(folder);
}

export function signalRunners(folder: Folder, signal: NodeJS.Signals): void {
  for (const runner of signedIn(folder)) signalProcess(runner, signal);
}

const lastWords = ({ output }: Folder): string =>
  existsSync(output) ? readFileSync(output, 'utf8').slice(-2000).trim() : '';

/** Not stored: a claim may yet come first, and only the table can say which did. */
export const unadmitted = (folder: Folder): Report =>
  failedReport(folder.attempt, failure('admission-failed', 'No runner took up the attempt.', lastWords(folder)));

async function endLeftovers(folder: Folder): Promise<void> {
  const leader = readJson<Identity>(folder.group);
  if (leader === null) return;
  signalGroup(leader, 'SIGKILL');
  for (let tries = 0; tries < 100 && isAlive(leader); tries++) await sleep(20);
}

/** Finishes for a runner that had the claim and is gone: ends what it left running, and anchors what was written. */
export async function salvage(folder: Folder): Promise<Report> {
  // It may have stored its report just before it went.
  const stored = storedReport(folder);
  if (stored) return stored;
  const ending = failure('interrupted', 'The runner ended without a result.', lastWords(folder));
  const spec = readJson<Spec>(folder.spec);
  if (spec === null) return failedReport(folder.attempt, ending);

  await endLeftovers(folder);
  await rm(folder.variables, { force: true });
  const report = await storeOnce(folder.report, await conclude(spec.config, spec.order, ending, null));
  if (!isWriter(spec.order.role)) await removeWorkspace(cloneOf(spec.config), folder.workspace);
  return report;
}
