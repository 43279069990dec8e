import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Report } from '../../../core/attempt/index.ts';
import { heartbeatMs, signedIn, type Folder } from '../../runner/folder.ts';
import { changedAt, hasRunner, launchEnded, salvage, signalRunners, storedReport, unadmitted } from './look.ts';

export type Pulse = { readonly type: 'silent' | 'heard'; readonly attempt: string };

export interface Pace {
  readonly lookEveryMs: number;
  /** How many looks in a row may find the same heartbeat. */
  readonly patience: number;
}

/** Four missed beats. */
export const usualPace: Pace = { lookEveryMs: 1000, patience: (4 * heartbeatMs) / 1000 };

export interface Watch {
  readonly folder: Folder;
  readonly pace: Pace;
  readonly signal: AbortSignal;
  /** What the table last said. The runner's first heartbeat says the same. */
  claimed: boolean;
  tell(event: Report | Pulse, eventId: string): Promise<unknown>;
  onError(error: unknown): void;
}

/** The same for the runner's own delivery and for the collector's, so that the second is known for a repeat. */
export const reportId = (report: Report): string =>
  `${report.attempt}:${report.type === 'failed' ? report.fault : report.type}`;

/** The reports that end the attempt, or none while it may still run. */
async function endings({ folder, claimed }: Watch): Promise<Report[]> {
  const stored = storedReport(folder);
  if (stored) return [stored];
  if (claimed || existsSync(folder.heartbeat)) return hasRunner(folder) ? [] : [await salvage(folder)];
  if (!(await launchEnded(folder))) return [];
  if (existsSync(folder.heartbeat)) return [await salvage(folder)];
  // A runner that died while asking for the claim may have been granted it. The table takes whichever report fits.
  return signedIn(folder).length > 0 ? [unadmitted(folder), await salvage(folder)] : [unadmitted(folder)];
}

/** Silence is counted in looks and not read from a clock, so a machine that slept gives its runners time to beat. */
function pulseTaker(watch: Watch): () => Promise<void> {
  const { folder, pace } = watch;
  let last = changedAt(folder.heartbeat);
  let quietLooks = 0;
  // An earlier collector may have called a runner silent, so one that was already claimed is announced when it beats.
  let told: Pulse['type'] | null = last === null ? 'heard' : null;

  async function announce(type: Pulse['type']): Promise<void> {
    if (told !== type) await watch.tell({ type, attempt: folder.attempt }, `${folder.attempt}:${type}:${last}`);
    told = type;
  }

  return async () => {
    const beat = changedAt(folder.heartbeat);
    if (beat !== last) {
      [last, quietLooks] = [beat, 0];
      await announce('heard');
    } else if ((beat !== null || watch.claimed) && ++quietLooks >= pace.patience) {
      // Told to stop and too stuck to beat, it will not end by itself.
      if (existsSync(folder.stop)) signalRunners(folder, 'SIGKILL');
      await announce('silent');
    }
  };
}

/** Follows an attempt until the table has been told how it ended. It never starts anything. */
export async function follow(watch: Watch): Promise<void> {
  const { pace, signal } = watch;
  const takePulse = pulseTaker(watch);
  while (!signal.aborted) {
    try {
      const reports = await endings(watch);
      for (const report of reports) await watch.tell(report, reportId(report));
      if (reports.length > 0) return;
      await takePulse();
    } catch (error) {
      if (!signal.aborted) watch.onError(error);
    }
    await sleep(pace.lookEveryMs, null, { signal, ref: false }).catch(() => {});
  }
}
