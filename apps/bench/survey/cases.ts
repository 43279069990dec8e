// What the survey's routes and commands share.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Item } from '../../../core/item/index.ts';
import { filing, type Estate } from './estate.ts';

/** Gets ready, which is not timed, and gives the work that is. That may say how much memory it took. */
export type Case = (estate: Estate) => Promise<() => Promise<{ peakMegabytes: number } | void>>;

/** Throws unless each name has a case, whose own name is the same or goes on with a query or more words. */
export function requireAll(names: readonly string[], cases: readonly string[]): void {
  const forgotten = names.filter((name) => !cases.some((known) => `${known.split('?')[0]} `.startsWith(`${name} `)));
  if (forgotten.length > 0) throw new Error(`The survey has no case for: ${forgotten.join(', ')}.`);
}

export const newIntent = async ({ api }: Estate): Promise<string> =>
  (await api.post<{ intent: Item }>('/intents', filing())).intent.id;

export const newIncident = async ({ api, signal }: Estate): Promise<string> =>
  (await api.post<Item>('/triage/incidents', { fingerprints: [signal()], title: 'Carts fail' })).id;

/** Edits the subject's checkout, and gives its id. */
export async function edited({ api, subject }: Estate): Promise<string> {
  const { path } = await api.post<{ path: string }>(`/items/${subject.id}/checkout`);
  appendFileSync(join(path, 'part0/0.txt'), 'Edited.\n');
  return subject.id;
}

export const historyRows = ({ next }: Estate, count: number): object[] =>
  Array.from({ length: count }, () => ({
    id: `H-${next()}`,
    date: '2024-03-05',
    date_precision: 'day',
    complaint_short: 'The total ignores the voucher',
    verbatim: 'The voucher is accepted, but the total stays the same.',
    source_doc: 'support.md',
    source_section: null,
    resolution_status: 'resolved',
    repeat_of: null,
  }));

export const plan = { title: 'Port the orders', phases: [{ name: 'schema', brief: 'Add a table.', gate: 'unit' }] };
