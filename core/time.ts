export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** The UTC day, counted from the epoch. */
export const dayOf = (at: number): number => Math.floor(at / DAY_MS);
