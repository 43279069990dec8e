// A row of history as a filing. Every field is kept whole, and nothing that the row lacks is made up.
import { createHash } from 'node:crypto';
import { type Filing, filingOf, type Gap } from '../../core/work/index.ts';
import { fold, type Row } from './source.ts';

export interface IncidentType {
  readonly id: string;
  readonly categories: readonly string[];
  readonly rows?: readonly string[] | undefined;
}

export const IMPORT = 'import';
const TITLE_LENGTH = 160;

/** The same however a row's keys are ordered or spaced, and whether a key is null or left out. */
export function digestOf(row: Row): string {
  const canonical = JSON.stringify(row, (_, value: unknown) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value ?? undefined;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
  return createHash('sha256').update(canonical).digest('hex');
}

export function recordOf(row: Row, label: string, taxonomy: readonly IncidentType[]): { filing: Filing; gaps: Gap[] } {
  const typed = typeOf(row, taxonomy);
  const title = Array.from(row.complaint_short.trim().replace(/\s+/g, ' '));
  const cut = title.length > TITLE_LENGTH;
  const filing = filingOf({
    kind: 'incident',
    title: cut ? `${title.slice(0, TITLE_LENGTH - 1).join('')}…` : title.join(''),
    description: cut ? `${row.complaint_short}\n\n${row.verbatim}` : row.verbatim,
    type: 'type' in typed ? typed.type : null,
    occurredAt: { date: row.date, precision: row.date_precision },
    requestHash: digestOf(row),
    source: { kind: IMPORT, ref: row.id, details: { label, row, repeatOf: row.repeat_of, placement: 'default' } },
  });
  return { filing, gaps: 'reason' in typed ? [{ name: 'category', detail: typed.reason }] : [] };
}

function typeOf({ id, category }: Row, taxonomy: readonly IncidentType[]): { type: string } | { reason: string } {
  const name = fold(category ?? '');
  const byRow = taxonomy.filter(({ rows }) => rows?.includes(id));
  const byCategory = taxonomy.filter(({ categories }) => categories.some((known) => fold(known) === name));
  const types = (byRow.length > 0 ? byRow : byCategory).map((type) => type.id);
  if (types.length === 1) return { type: types[0]! };
  if (types.length > 1) return { reason: `It has no type, since the taxonomy gives it several: ${types.join(', ')}.` };
  if (name === '') return { reason: 'It has no type, since the row has no category.' };
  return { reason: `It has no type, since the taxonomy does not map the category ${JSON.stringify(category)}.` };
}
