// What every reader gives: a monitor's word in one shape, not yet scrubbed. Nothing here may be stored as it is.
import type * as z from 'zod';

export interface RawFrame {
  readonly file: string;
  readonly line: number | null;
  readonly function: string | null;
  /** Whether the monitor takes it for the project's own code, where it says. */
  readonly own?: boolean | null | undefined;
}

export interface Report {
  /** The same for every occurrence of one problem, within its monitor. */
  readonly key: string;
  /** The same each time that this occurrence is sent. */
  readonly occurrence: string;
  /** An error only happens. An alert lasts until it is `resolved`: `firing` is said again and again, `raised` once. */
  readonly status: 'happened' | 'firing' | 'raised' | 'resolved';
  /** Null where the monitor gives no time. */
  readonly happenedAt: number | null;
  readonly level: string;
  readonly name: string;
  readonly message: string;
  readonly release?: string | null | undefined;
  readonly user?: string | null | undefined;
  /** Innermost first. Left out, they are looked for in the message. */
  readonly frames?: readonly RawFrame[] | undefined;
  readonly tally?: { readonly count: number; readonly users: number; readonly since: number };
}

export interface Reading {
  readonly reports: readonly Report[];
  /** Alerts that the monitor says it left out. */
  readonly dropped?: number;
}

export class IntakeError extends Error {
  override readonly name = 'IntakeError';
  readonly code: 'unauthorized' | 'invalid-payload';

  constructor(code: IntakeError['code'], message: string) {
    super(message);
    this.code = code;
  }
}

/** The error names the place and never quotes the text, which is not scrubbed yet. */
export function parseJson<Schema extends z.ZodType>(schema: Schema, text: string, what: string): z.output<Schema> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new IntakeError('invalid-payload', `${what} is not JSON.`);
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  throw new IntakeError(
    'invalid-payload',
    `${what} cannot be read: ${[path.join('.'), message].filter(Boolean).join(': ')}`,
  );
}

/** The lines that are not blank, each with its number. */
export const numberedLines = (text: string): { line: string; number: number }[] =>
  text.split(/\r\n?|\n/).flatMap((line, index) => (line.trim() === '' ? [] : { line, number: index + 1 }));

/** The parts that say something, once each, a line apiece. */
export const paragraphs = (...parts: readonly (string | null | undefined)[]): string =>
  [...new Set(parts.map((part) => part?.trim()).filter(Boolean))].join('\n');
