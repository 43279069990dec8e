import * as z from 'zod';
import type { Attempt } from './record.ts';
import type { Usage } from './report.ts';
import { isAgent } from './roles.ts';

export const cost = z.object({
  usd: z.number(),
  tokens: z.number(),
  /** Attempts of agents, and how many of them reported no price. */
  attempts: z.number(),
  unpriced: z.number(),
});
export type Cost = z.infer<typeof cost>;

export const noCost: Cost = { usd: 0, tokens: 0, attempts: 0, unpriced: 0 };

export const addCosts = (a: Cost, b: Cost): Cost => ({
  usd: a.usd + b.usd,
  tokens: a.tokens + b.tokens,
  attempts: a.attempts + b.attempts,
  unpriced: a.unpriced + b.unpriced,
});

/** Null where the agent did not say. */
export function tokensOf(usage: Usage | null | undefined): number | null {
  if (!usage || (usage.inputTokens === null && usage.outputTokens === null)) return null;
  return (usage.inputTokens ?? 0) + (usage.outputTokens ?? 0);
}

export function costOfAttempts(attempts: readonly Attempt[]): Cost {
  return attempts
    .filter(({ role, claimedAt, outcome }) => isAgent(role) && claimedAt !== null && outcome !== null)
    .map(({ report, late }): Cost => {
      const usage = (late ?? report)?.usage;
      const usd = usage?.costUsd ?? null;
      return { usd: usd ?? 0, tokens: tokensOf(usage) ?? 0, attempts: 1, unpriced: usd === null ? 1 : 0 };
    })
    .reduce(addCosts, noCost);
}
