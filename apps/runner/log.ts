import { appendFileSync, openSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import type { Filter, Redactor } from './redact.ts';

const maxLogBytes = 2 ** 30;
const tailLength = 12_000;

export interface Log {
  /** A line of the runner's own. */
  note(text: string): void;
  /** Logs what passes through it. Each source needs its own, since a secret may be split around another's output. */
  text(): Filter;
  bytes(): Filter<Buffer>;
  /** The end of what was written since the last note. */
  tail(): string;
}

/** Writes are synchronous, so a program that prints faster than the disk takes it is slowed, not buffered. */
export function openLog(file: string, redactor: Redactor, maxBytes = maxLogBytes): Log {
  const descriptor = openSync(file, 'a', 0o600);
  let room = maxBytes;
  let tail = '';

  function append(text: string): string {
    tail = (text.length < tailLength ? tail + text : text).slice(-tailLength);
    if (room <= 0 || text === '') return text;
    room -= Buffer.byteLength(text);
    try {
      appendFileSync(descriptor, room > 0 ? text : `${text}\n[pawl] The log is full. The rest is left out.\n`);
    } catch {
      // A full disk costs the log, not the attempt.
    }
    return text;
  }

  function channel(): Filter {
    const filter = redactor.stream();
    return { push: (text) => append(filter.push(text)), end: () => append(filter.end()) };
  }

  return {
    note(text) {
      append(`${/[^\n]$/.test(tail) ? '\n' : ''}[pawl] ${redactor.text(text)}\n`);
      tail = '';
    },
    text: channel,
    bytes() {
      const [decoder, { push, end }] = [new StringDecoder(), channel()];
      return { push: (chunk) => push(decoder.write(chunk)), end: () => push(decoder.end()) + end() };
    },
    tail: () => tail.trim(),
  };
}
