// Follows a journal. The cursor moves only past entries that are stored, so a restart repeats some and misses none.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { journalFields, readEntry, type Priority } from './journal.ts';
import type { Report } from './report.ts';

/** Just after an entry or, until one has been seen, at a time. */
export type Position = { readonly cursor: string } | { readonly since: number };

export interface Following {
  /** `journalctl` with any options of the owner's. */
  readonly argv: readonly string[];
  readonly units: readonly string[];
  readonly priority: Priority;
  readonly from: Position;
  readonly cwd: string;
  readonly signal: AbortSignal;
  /** No more is read until this resolves. */
  readonly store: (reports: readonly Report[], reached: Position | null) => Promise<void>;
  /** An entry that had to be passed over. */
  readonly skip: (error: Error) => void;
}

const MAX_ENTRY_CHARS = 1024 * 1024;

/** Whether `journalctl` is saying that some of the journal, or all of it, is closed to it. */
export const mayNotRead = (stderr: string): boolean => /not seeing messages|No journal files were/.test(stderr);

/** Without `--all`, a field over 4 KiB, such as a stack trace, comes as null. Unasked fields may hold a core dump. */
const optionsOf = ({ units, from }: Following): string[] => [
  '--output=json',
  '--all',
  `--output-fields=${journalFields.join()}`,
  '--follow',
  '--no-tail',
  'cursor' in from ? `--after-cursor=${from.cursor}` : `--since=@${Math.floor(from.since / 1000)}`,
  ...units.map((unit) => `--unit=${unit}`),
];

async function take(lines: readonly string[], { priority, store, skip }: Following): Promise<void> {
  const entries = lines.filter(Boolean).flatMap((line) => {
    try {
      return readEntry(line, priority, 'An entry of the journal');
    } catch (error) {
      skip(error as Error);
      return [];
    }
  });
  const cursor = entries.findLast((entry) => entry.cursor)?.cursor;
  await store(
    entries.flatMap(({ report }) => report ?? []),
    cursor ? { cursor } : null,
  );
}

/** Runs until the signal aborts. Rejects if `journalctl` ends first, or says that it may not read the journal. */
export async function followJournal(following: Following): Promise<void> {
  const { argv, cwd, signal } = following;
  const child = spawn(argv[0]!, [...argv.slice(1), ...optionsOf(following)], {
    cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  await once(child, 'spawn');
  const closed = once(child, 'close');
  const stop = (): void => void child.kill();
  signal.addEventListener('abort', stop);
  let complaint = '';
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    complaint = (complaint + chunk).slice(-500);
    // It would go on following nothing, and that silence would pass for health.
    if (mayNotRead(complaint)) stop();
  });
  try {
    if (signal.aborted) return;
    let partial = '';
    for await (const chunk of child.stdout.setEncoding('utf8') as AsyncIterable<string>) {
      const lines = (partial + chunk).split('\n');
      partial = lines.pop()!.slice(0, MAX_ENTRY_CHARS);
      await take(lines, following);
    }
  } finally {
    signal.removeEventListener('abort', stop);
    stop();
    await closed;
  }
  if (!signal.aborted) throw new Error(`${argv[0]} stopped. ${complaint}`.trim());
}
