// Signs that the monitoring itself needs care. They are worked out afresh from how things stand, and so clear themselves.
import { DAY_MS, HOUR_MS } from '../time.ts';
import type { SignalLine } from './view.ts';

export interface IncidentLine {
  readonly id: string;
  readonly filedAt: number;
  readonly severity: number;
  readonly stage: 'new' | 'triaged' | 'fixing' | 'ended';
  /** It is `sev:high`, and nobody has said yes or no to a fix. */
  readonly urgentlyUndecided: boolean;
  /** The monitor of each of its signals. */
  readonly monitors: readonly string[];
}

export interface Finding {
  readonly name: 'probe-noisy' | 'probe-split' | 'probe-merged' | 'incident-unowned';
  readonly monitor: string | null;
  readonly detail: string;
  /** The signals or incidents that show it. */
  readonly items: readonly string[];
}

const ITEMS_SHOWN = 10;
const idsOf = (lines: readonly { id: string }[]): string[] => lines.slice(0, ITEMS_SHOWN).map(({ id }) => id);

function noisy(monitor: string, signals: readonly SignalLine[], now: number): Finding[] {
  const recent = signals.filter(({ lastSeen }) => lastSeen > now - 7 * DAY_MS);
  const ignored = recent.filter((line) => line.ignored !== null);
  if (ignored.length * 2 <= recent.length) return [];
  const detail = `${ignored.length} of its ${recent.length} signals from the past week are ignored. Make it report less.`;
  return [{ name: 'probe-noisy', monitor, detail, items: idsOf(ignored) }];
}

function split(monitor: string, incidents: readonly IncidentLine[], now: number): Finding[] {
  const gathered = incidents.filter(
    ({ filedAt, monitors }) => filedAt > now - 14 * DAY_MS && monitors.filter((name) => name === monitor).length >= 3,
  );
  if (gathered.length < 2) return [];
  const detail = `${gathered.length} incidents in a fortnight each needed three or more of its fingerprints. Make them coarser.`;
  return [{ name: 'probe-split', monitor, detail, items: idsOf(gathered) }];
}

function merged(monitor: string, signals: readonly SignalLine[]): Finding[] {
  const mixed = signals.filter((line) => line.merged);
  const detail = 'Errors with different classes or top frames share a fingerprint. Make its fingerprints finer.';
  return mixed.length === 0 ? [] : [{ name: 'probe-merged', monitor, detail, items: idsOf(mixed) }];
}

export const unownedAt = ({ urgentlyUndecided, filedAt }: IncidentLine): number =>
  urgentlyUndecided ? filedAt + HOUR_MS : Infinity;

const unowned = ({ id }: IncidentLine): Finding => ({
  name: 'incident-unowned',
  monitor: null,
  detail: `${id} is sev:high and over an hour old, and nobody has decided on it.`,
  items: [id],
});

export function findingsOf(
  monitors: readonly string[],
  signals: readonly SignalLine[],
  incidents: readonly IncidentLine[],
  now: number,
): Finding[] {
  return [
    ...incidents.filter((incident) => now >= unownedAt(incident)).map(unowned),
    ...monitors.flatMap((monitor) => {
      const own = signals.filter((line) => line.monitor === monitor);
      return [...noisy(monitor, own, now), ...split(monitor, incidents, now), ...merged(monitor, own)];
    }),
  ];
}
