// Everything that the CLI prints goes through here. Text from users and agents is passed through `clean` first.
import { once } from 'node:events';
import { styleText } from 'node:util';
import { oneLine, stripControls } from '../../core/untrusted.ts';

export { oneLine, stripControls as clean };

export const indent = (text: string, by = '  '): string => text.replace(/^(?=.)/gm, by);

export type Colour = 'reset' | 'bold' | 'dim' | 'cyan' | 'green' | 'yellow' | 'red';

const coloured = process.stdout.isTTY && process.stderr.isTTY && process.stdout.hasColors();
export const paint = (colour: Colour, text: string): string => (coloured ? styleText(colour, text) : text);

/** A result, on standard output. */
export const print = (text: string): void => void process.stdout.write(`${text}\n`);

/** Part of a long result. It waits for a slow reader, such as a pager, so that nothing piles up in memory. */
export async function pour(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Progress or advice, on standard error. */
export const note = (text: string): void => void process.stderr.write(`${text}\n`);

/** The data is exact; what `JSON.stringify` would leave raw for a terminal to obey is escaped. */
export function jsonOf(value: unknown, space = 0): string {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, space).replace(/[\u007F-\u009F\u202A-\u202E\u2066-\u2069]/g, escape);
}

export const printJson = (value: unknown): void => print(jsonOf(value, 2));

export function report<T>({ json }: { json: boolean }, value: T, render: (value: T) => string): void {
  if (json) printJson(value);
  else print(render(value));
}

/** Lines of cells, padded so that they line up. Cells may be painted. */
export function columns(rows: readonly (readonly string[])[]): string {
  const width = (cell: string): number => (coloured ? stripControls(cell) : cell).length;
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, i) => (widths[i] = Math.max(widths[i] ?? 0, width(cell))));
  const pad = (cell: string, i: number): string => cell + ' '.repeat((widths[i] ?? 0) - width(cell));
  return rows
    .map((row) =>
      row
        .map((cell, i) => (i < row.length - 1 ? pad(cell, i) : cell))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
