// What can be told from an error that is only text: its class, its frames, and what it shares with its like.
import type { RawFrame } from './report.ts';
import { bounded, scrub } from './scrub.ts';

export const exceptionIn = (message: string): string | undefined =>
  /\b[A-Z]\w{0,80}(?:Error|Exception)\b/.exec(bounded(message))?.[0];

const PYTHON = /^File "(?<file>[^"]+)", line (?<line>\d+)(?:, in (?<name>\S+))?/;
const JVM = /^at (?:\S+\/)?(?<owner>[\w$.]+)\.(?<name>[\w$<>]+)\((?<file>\w+\.\w+):(?<line>\d+)\)/;
const V8 = /^at (?:async )?(?:(?<name>[^(]+) \()?(?<file>[^()]+?):(?<line>\d+):\d+\)?(?: \{)?$/;
/** Go, Ruby, Rust, PHP and most loggers. */
const PLAIN = /(?:^|[\s(])(?<file>[\w./@-]+\.[a-z]{1,5})[:(](?<line>\d+)(?::in [`'](?<name>[^']+)')?/;

const MAX_FRAME_CHARS = 500;

function frameIn(text: string): RawFrame[] {
  const found = (PYTHON.exec(text) ?? JVM.exec(text) ?? V8.exec(text) ?? PLAIN.exec(text))?.groups;
  if (!found) return [];
  const folders = found.owner?.split('.').slice(0, -1) ?? [];
  return [{ file: [...folders, found.file].join('/'), line: Number(found.line), function: found.name ?? null }];
}

/** Innermost first, which is how all but Python print them. */
export function framesIn(message: string): RawFrame[] {
  const lines = bounded(message).split('\n');
  const frames = lines.flatMap((line) => frameIn(line.trim().slice(0, MAX_FRAME_CHARS)));
  return lines.some((line) => PYTHON.test(line.trim())) ? frames.toReversed() : frames;
}

/** The first line without what varies from one occurrence to the next, with the class and the file that threw. */
export function shapeOf(message: string): string {
  const [headline = ''] = scrub(message).trim().split('\n', 1);
  const shape = headline
    .slice(0, 300)
    .normalize('NFKC')
    .replace(/"[^"]*"|(?<!\w)'[^']*'/g, '""')
    .replace(/[\w-]+/g, (word) => (/\d/.test(word) ? '0' : word));
  const [top] = framesIn(message);
  return [shape, exceptionIn(message), top?.file.split('/').at(-1), top?.function].join(' ');
}
