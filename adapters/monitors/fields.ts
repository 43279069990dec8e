import * as z from 'zod';

/** RFC 3339, to any precision, as epoch milliseconds. A time without a zone could be hours out, and is refused. */
export const instant = z.iso
  .datetime({ offset: true, error: 'must be an RFC 3339 time with its zone, such as 2030-01-31T09:30:00Z' })
  .transform(Date.parse);

/** Senders write one id now as a number and now as a string. */
export const id = z.union([z.string().min(1), z.number()]).transform(String);

export const text = z.string().nullish();
