import { InvalidArgumentError } from 'commander';
import ms from 'ms';

/** A span from now, or a time. One without a zone is this machine's, and one without a date the next such. */
export function deadlineOf(text: string, now = Date.now()): number {
  const given = text.trim();
  const span = /^\d+(?:\.\d+)? ?[a-z]+$/i.test(given) ? (ms(given as ms.StringValue) as number | undefined) : undefined;
  if (span !== undefined) return now + span;

  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(given) ?? [];
  if (hours) {
    const time = new Date(now);
    if (time.setHours(Number(hours), Number(minutes), 0, 0) <= now) time.setDate(time.getDate() + 1);
    return time.getTime();
  }

  const at = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/i.test(given) ? Date.parse(given) : NaN;
  if (Number.isNaN(at))
    throw new InvalidArgumentError('Give a span such as 15m or 2h, or a time such as 18:30 or 2030-01-31T18:30Z.');
  return at;
}
