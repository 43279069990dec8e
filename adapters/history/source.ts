// Reads a history file: JSON Lines, one incident a row. The whole file is checked before anything uses it.
import { createHash } from 'node:crypto';
import * as z from 'zod';

export const MAX_BYTES = 64 * 1024 * 1024;
const MAX_ROW_LENGTH = 256 * 1024;
const MAX_DEPTH = 16;
const PROBLEMS_SHOWN = 20;

export class HistoryError extends Error {
  override readonly name = 'HistoryError';
  readonly code = 'invalid-history';

  constructor(problems: readonly string[]) {
    const more = problems.length - PROBLEMS_SHOWN;
    super([...problems.slice(0, PROBLEMS_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])].join('\n'));
  }
}

const text = z.string({ error: ({ input }) => (input === undefined ? 'is missing' : 'must be text') });
const filled = text.regex(/\S/, 'is blank');

/** It becomes the item's id, so it has to fit a URL and a Kanboard reference. */
const id = z
  .union([text, z.int().transform(String)], { error: 'must be text or a whole number' })
  .pipe(text.regex(/^(?!\.\.?$)[^\p{C}\s](?:\P{C}{0,126}[^\p{C}\s])?$/u, 'must be 1 to 128 visible characters'));

const nestsBeyond = (value: unknown, depth: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (depth === 0 || Object.values(value).some((inner) => nestsBeyond(inner, depth - 1)));

export const row = z
  .looseObject(
    {
      id,
      date: filled,
      date_precision: text,
      category: text.nullish(),
      complaint_short: filled,
      verbatim: text,
      source_doc: text,
      source_section: text.nullable(),
      resolution_status: text,
      repeat_of: id.nullable(),
    },
    { error: 'must be a JSON object' },
  )
  .refine((value) => !nestsBeyond(value, MAX_DEPTH), `nests more than ${MAX_DEPTH} deep`);

export const manifest = z.object(
  {
    source: filled.max(200),
    rows: z.int({ error: 'must be a whole number' }).nonnegative(),
    sha256: text.toLowerCase().regex(/^[\da-f]{64}$/, 'must be 64 hexadecimal digits'),
  },
  { error: 'must be a JSON object' },
);

export type Row = z.output<typeof row>;
export type Manifest = z.output<typeof manifest>;

/** From a status in the file to the item's state. Nothing else has a say: an old row is not thereby resolved. */
export type Statuses = Readonly<Record<string, 'resolved' | 'filed'>>;

const builtInStatuses: Statuses = { resolved: 'resolved', open: 'filed', 'directive-issued': 'filed' };

export interface Line {
  readonly number: number;
  readonly row: Row;
}

export const fold = (name: string): string => name.trim().toLowerCase();

export const stateOf = (row: Row, statuses: Statuses): Statuses[string] | undefined =>
  Object.entries({ ...builtInStatuses, ...statuses }).findLast(
    ([name]) => fold(name) === fold(row.resolution_status),
  )?.[1];

export function unknownStatus(row: Row, statuses: Statuses): string {
  const known = Object.keys({ ...builtInStatuses, ...statuses }).join(', ');
  return `resolution_status ${quote(row.resolution_status)} is unknown. Known: ${known}. Add it to import.statuses.`;
}

const sha256 = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

/** The manifest of a file that has passed every other check. */
export function manifestOf(bytes: Uint8Array, source: string, statuses: Statuses): Manifest {
  const rows = readRows(bytes, statuses).length;
  if (rows === 0) throw new HistoryError(['The file has no rows.']);
  return { source, rows, sha256: sha256(bytes) };
}

export function readManifest(bytes: Uint8Array): Manifest {
  const parsed = parse(manifest, decode(bytes, 'The manifest'));
  if ('value' in parsed) return parsed.value;
  throw new HistoryError(parsed.problems.map((problem) => `manifest: ${problem}`));
}

export function readHistory(bytes: Uint8Array, expected: Manifest, statuses: Statuses): Line[] {
  const lines = readRows(bytes, statuses);
  const problems = [
    lines.length !== expected.rows && `The file has ${lines.length} rows, and the manifest says ${expected.rows}.`,
    sha256(bytes) !== expected.sha256 &&
      `The file's SHA-256 is ${sha256(bytes)}, and the manifest says ${expected.sha256}.`,
  ].filter((problem) => problem !== false);
  if (problems.length > 0) throw new HistoryError(problems);
  return lines;
}

function readRows(bytes: Uint8Array, statuses: Statuses): Line[] {
  if (bytes.length > MAX_BYTES) throw new HistoryError(['The file is larger than 64 MiB. Split it.']);
  const lines = new Map<string, Line>();
  const problems: string[] = [];

  for (const [index, json] of decode(bytes, 'The file')
    .split(/\r\n|\r|\n/)
    .entries()) {
    if (json.trim() === '') continue;
    const report = (problem: string): number => problems.push(`line ${index + 1}: ${problem}`);
    const parsed = parse(row, json);
    if ('problems' in parsed) {
      parsed.problems.forEach(report);
      continue;
    }
    const { id } = parsed.value;
    if (stateOf(parsed.value, statuses) === undefined) report(unknownStatus(parsed.value, statuses));
    if (lines.has(id)) report(`id ${quote(id)} is a duplicate of line ${lines.get(id)!.number}`);
    else lines.set(id, { number: index + 1, row: parsed.value });
  }
  for (const { number, row } of lines.values()) {
    if (row.repeat_of === null || lines.has(row.repeat_of)) continue;
    problems.push(`line ${number}: repeat_of ${quote(row.repeat_of)} is the id of no valid row in the file`);
  }
  if (problems.length === 0) return [...lines.values()];
  // With no row at all, it is more likely a CSV file or a JSON array than many slips.
  const advice = lines.size === 0 ? ['No row can be read. The file must be JSON Lines: one object on each line.'] : [];
  throw new HistoryError([...advice, ...problems]);
}

const quote = (value: string): string => JSON.stringify(value.slice(0, 128));

function decode(bytes: Uint8Array, what: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new HistoryError([`${what} is not UTF-8. Save it as UTF-8.`]);
  }
}

function parse<Value>(schema: z.ZodType<Value>, json: string): { value: Value } | { problems: string[] } {
  if (json.length > MAX_ROW_LENGTH) return { problems: [`is longer than ${MAX_ROW_LENGTH} characters`] };
  let value: unknown;
  try {
    value = JSON.parse(json.trim());
  } catch (error) {
    return { problems: [`is not valid JSON (${(error as SyntaxError).message})`] };
  }
  const { data, error } = schema.safeParse(value);
  return error ? { problems: error.issues.map(({ path, message }) => [...path, message].join(' ')) } : { value: data };
}
