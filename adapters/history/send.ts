// Sends a checked file to a collector in bounded batches. Each row is safe to send again, so a rerun resumes.
import type { Line } from './source.ts';

export const ROWS_AT_ONCE = 200;
/** A request holds at most this much and one row more. */
const LENGTH_AT_ONCE = 512 * 1024;
export const IDS_AT_ONCE = 5000;

export type Counts = Record<'created' | 'repaired' | 'unchanged' | 'conflicted', number>;

export interface RowResult {
  readonly id: string;
  readonly outcome: keyof Counts;
  readonly problem?: string;
}

export interface Summary {
  readonly counts: Counts;
  readonly problems: readonly { line: number; id: string; problem: string }[];
}

export interface Sending {
  readonly source: string;
  readonly dryRun: boolean;
  readonly post: (route: string, body: unknown) => Promise<unknown>;
  readonly onProgress: (rows: number) => void;
}

export async function sendHistory(lines: readonly Line[], sending: Sending): Promise<Summary> {
  const { source, dryRun, post, onProgress } = sending;
  const counts: Counts = { created: 0, repaired: 0, unchanged: 0, conflicted: 0 };
  const problems = new Map<string, string>();
  let done = 0;
  for (const rows of batches(lines)) {
    const { results } = (await post('/imports', { source, dryRun, rows })) as { results: RowResult[] };
    for (const { id, outcome, problem } of results) {
      counts[outcome]++;
      if (problem) problems.set(id, problem);
    }
    onProgress((done += rows.length));
  }

  const ids = dryRun ? [] : lines.map(({ row }) => row.id).filter((id) => !problems.has(id));
  for (let start = 0; start < ids.length; start += IDS_AT_ONCE) {
    const census = await post('/imports/census', { ids: ids.slice(start, start + IDS_AT_ONCE) });
    for (const { id, problem } of (census as { problems: Required<RowResult>[] }).problems) problems.set(id, problem);
  }
  return {
    counts,
    problems: lines.flatMap(({ number, row: { id } }) =>
      problems.has(id) ? [{ line: number, id, problem: problems.get(id)! }] : [],
    ),
  };
}

function* batches(lines: readonly Line[]): Generator<Line['row'][]> {
  let rows: Line['row'][] = [];
  let length = 0;
  for (const { row } of lines) {
    length += JSON.stringify(row).length;
    if (rows.push(row) < ROWS_AT_ONCE && length < LENGTH_AT_ONCE) continue;
    yield rows;
    [rows, length] = [[], 0];
  }
  if (rows.length > 0) yield rows;
}
