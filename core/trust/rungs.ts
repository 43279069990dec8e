// How far Pawl may go by itself, for each class of act.
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../time.ts';

export const rungMeanings = { 1: 'asks', 2: 'asks, with a default', 3: 'acts and reports' } as const;
export type Rung = keyof typeof rungMeanings;

export const scopes = ['sev:low', 'sev:high'] as const;
export type Scope = (typeof scopes)[number];

export const scopeOf = (severity: number): Scope => (severity >= 3 ? 'sev:high' : 'sev:low');

export const classes = {
  'incident-fix:sev:low': { start: 2, ceiling: 3 },
  'incident-fix:sev:high': { start: 2, ceiling: 3 },
  'release-production': { start: 1, ceiling: 3 },
  'production-remediation': { start: 1, ceiling: 2 },
  'gate-change': { start: 1, ceiling: 3 },
} as const;

export type TrustClass = keyof typeof classes;
export type Rungs = Readonly<Record<TrustClass, Rung>>;

export const classNames = Object.keys(classes) as [TrustClass, ...TrustClass[]];
export const startingRungs = Object.fromEntries(classNames.map((name) => [name, classes[name].start])) as Rungs;

/** A default applies after a day, unless whoever asks shortens that. */
export const DEFAULT_AFTER_MS = DAY_MS;
export const SHORTEST_DEADLINE_MS = 15 * MINUTE_MS;
export const SHORTEST_HIGH_DEADLINE_MS = 2 * HOUR_MS;

/** Where landing itself releases, a fix may be trusted no further than a release is. */
export function rungOf(name: TrustClass, { trust, release }: { trust: Rungs; release: string }): Rung {
  const capped = release === 'merge' && name.startsWith('incident-fix');
  return capped ? (Math.min(trust[name], trust['release-production']) as Rung) : trust[name];
}
