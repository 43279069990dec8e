import type { Selection } from '../../core/attempt/index.ts';
import type { Display, Item } from '../../core/item/index.ts';
import type { TrustClass } from '../../core/trust/rungs.ts';

export const ABSENT = '—';

/** The config's keys for the ladder, which do not read as words. */
const classes: Record<TrustClass, string> = {
  'incident-fix:sev:low': 'Minor fixes',
  'incident-fix:sev:high': 'Severe fixes',
  'release-production': 'Releases',
  'production-remediation': 'Remedies',
  'gate-change': 'Gate changes',
};

/** "waiting-on-person" as "Waiting on person", for names that the server sends without a label. */
export const words = (name: string): string =>
  Object.hasOwn(classes, name)
    ? classes[name as TrustClass]
    : name.replace(/[-_]/g, ' ').replace(/^./, (first) => first.toUpperCase());

export const count = (value: number): string => value.toLocaleString('en');

export const plural = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export const dollars = (usd: number): string => (usd > 0 && usd < 0.01 ? '< $0.01' : `$${usd.toFixed(2)}`);

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (seconds === 0) return '< 1s';
  if (minutes === 0) return `${seconds}s`;
  if (hours === 0) return `${minutes}m ${seconds % 60}s`;
  return hours < 24 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

const exact = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const thisYear = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
  second: '2-digit',
});

export const exactMoment = (at: number): string => exact.format(at);

export const moment = (at: number): string =>
  (new Date(at).getFullYear() === new Date().getFullYear() ? thisYear : exact).format(at);

export const selectionOf = ({ cli, model, effort, account, unsafe }: Selection): string =>
  [cli, model, effort, account, unsafe && 'unsafe'].filter(Boolean).join(' · ');

/** An attempt that named no price is never counted as free. */
export function costOf({ usd, attempts, unpriced }: Item['cost']): string | null {
  if (attempts === 0) return null;
  if (unpriced === attempts) return 'Not reported';
  return unpriced === 0 ? dollars(usd) : `${dollars(usd)} + ${unpriced} unpriced`;
}

/** The explanation, for where its label stands beside it and need not be said twice. */
export const explanationOf = ({ label, explanation }: Display): string =>
  explanation.startsWith(`${label}. `) ? explanation.slice(label.length + 2) : explanation;
