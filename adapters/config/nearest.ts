import { closest, distance } from 'fastest-levenshtein';

/** What to say after refusing a name: the nearest valid one, then all of them. */
export function suggest(given: string, valid: readonly string[]): string {
  if (valid.length === 0) return 'None is configured, so leave it out.';
  const hint = `Did you mean "${closest(given.slice(0, 100).toLowerCase(), valid)}"?`;
  return valid.length === 1 ? hint : `${hint} Valid: ${valid.join(', ')}.`;
}

/** The valid name of which this one is only a slip of the keyboard, if any. */
export const slipFor = (given: string, valid: readonly string[]): string | undefined =>
  valid.includes(given)
    ? undefined
    : valid.find((name) => distance(given.slice(0, 100).toLowerCase(), name.toLowerCase()) <= name.length / 4);
