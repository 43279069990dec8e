import * as z from 'zod';

export const severity = z.number().int().min(1).max(4);

/** The system journal's levels, most severe first. */
export const journalPriorities = ['emerg', 'alert', 'crit', 'err', 'warning', 'notice', 'info', 'debug'] as const;

export const frame = z.object({
  file: z.string().max(500),
  line: z.number().nullable(),
  function: z.string().max(200).nullable(),
});

/** One occurrence of one fingerprint, already scrubbed. Every string in it came from production, and is untrusted. */
export const observation = z.object({
  /** When it happened, by the monitor's account, which may be long before Pawl hears of it. */
  happenedAt: z.number(),
  /** The monitor's own word, and what that means on Pawl's scale. */
  level: z.string().max(50),
  severity,
  /** The exception's class, or the alert's name. */
  name: z.string().max(200),
  message: z.string().max(2_000),
  release: z.string().max(200).nullable(),
  /** A keyed digest that stands for whoever was affected. It is never their name or address. */
  user: z.string().max(32).nullable(),
  /** The frames that lie in the repository, innermost first. */
  frames: z.array(frame).max(10),
  component: z.string().max(200).nullable(),
  /** The monitor's own running totals, where it sends those in place of single events. */
  tally: z.object({ count: z.number(), users: z.number(), since: z.number() }).nullable(),
  /** A digest of the probe or parser that made the fingerprint, so that a changed one is judged afresh. */
  probe: z.string().max(64).nullable(),
});
export type Observation = z.infer<typeof observation>;

export const escape = z.object({ commit: z.string(), file: z.string() });
export type Escape = z.infer<typeof escape>;
