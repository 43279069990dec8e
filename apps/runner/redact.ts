/** Never longer than a secret, so that redacting cannot push a text past its limit. */
const mask = '***';

/** Anything shorter, such as `1` or `on`, is a setting. Masking it would only make the log unreadable. */
const shortestSecret = 4;

/** Fields whose words are Pawl's own and steer the table. */
const structural = new Set(['type', 'attempt', 'base', 'commit', 'fault', 'outcome', 'verdict', 'decision']);

export interface Filter<Chunk = string> {
  /** Gives what is safe to show so far. An ending that could be the start of a secret is held back. */
  readonly push: (chunk: Chunk) => string;
  readonly end: () => string;
}

export interface Redactor {
  text(text: string): string;
  /** Redacts every string in a JSON value. */
  value<T>(value: T): T;
  stream(): Filter;
}

/** Each line of a secret as it is printed plainly, in JSON and in a URL. The longest comes first, and so wins. */
function spellingsOf(secrets: readonly string[]): string[] {
  const lines = secrets.flatMap((secret) => secret.match(/.{1,1000}/gu) ?? []).map((line) => line.trim());
  const spellings = lines
    .filter((line) => line.length >= shortestSecret && !/^(?:true|false)$/i.test(line))
    .flatMap((line) => [line, JSON.stringify(line).slice(1, -1), encodeURIComponent(line)]);
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

export function redactor(secrets: readonly string[]): Redactor {
  const spellings = spellingsOf(secrets);
  const escaped = spellings.map((spelling) => spelling.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pattern = new RegExp(escaped.join('|') || '(?!)', 'g');
  const text = (whole: string): string => (spellings.length === 0 ? whole : whole.replace(pattern, mask));

  /** The first place, at or after `from`, where the rest of the buffer is an unfinished secret. */
  function unfinished(buffer: string, from: number): number {
    const starts = spellings.map((spelling) => {
      let at = buffer.indexOf(spelling.charAt(0), Math.max(from, buffer.length - spelling.length + 1));
      while (at >= 0 && !spelling.startsWith(buffer.slice(at))) at = buffer.indexOf(spelling.charAt(0), at + 1);
      return at < 0 ? buffer.length : at;
    });
    return Math.min(buffer.length, ...starts);
  }

  function stream(): Filter {
    let held = '';
    const push = (chunk: string): string => {
      const buffer = held + chunk;
      let shown = '';
      let done = 0;
      let hold = unfinished(buffer, 0);
      for (const { 0: secret, index } of buffer.matchAll(pattern)) {
        if (index >= hold) break;
        shown += buffer.slice(done, index) + mask;
        done = index + secret.length;
        if (done > hold) hold = unfinished(buffer, done);
      }
      held = buffer.slice(hold);
      return shown + buffer.slice(done, hold);
    };
    return spellings.length === 0 ? { push: (chunk) => chunk, end: () => '' } : { push, end: () => text(held) };
  }

  const field = (key: string, value: unknown): unknown =>
    typeof value === 'string' && !structural.has(key) ? text(value) : value;
  return { text, stream, value: <T>(value: T) => JSON.parse(JSON.stringify(value, field)) as T };
}
