import type { Config } from '../../../adapters/config/index.ts';

/** One edge, tested. No check calls a model, pushes or deploys. */
export interface Check {
  readonly name: string;
  /** Checks without which this one would only fail for the same cause. */
  readonly needs?: readonly string[];
  /** Says what it found. Throws if the edge is broken. */
  run(signal: AbortSignal): string | Caveat | Promise<string | Caveat>;
  /** What to do if it throws. */
  readonly mend: string;
}

/** Nothing is broken, but the owner may want to act. */
export interface Caveat {
  readonly detail: string;
  readonly mend: string;
}

/** The checks of one kind of edge that this config calls for. */
export type Edge = (config: Config) => Check[];

export interface Finding {
  readonly name: string;
  readonly status: 'ok' | 'warning' | 'failed' | 'skipped';
  readonly detail: string;
  readonly mend: string | null;
}

export async function examine(check: Check, earlier: readonly Finding[], signal: AbortSignal): Promise<Finding> {
  const { name, needs = [], mend } = check;
  const unmet = earlier.find((found) => needs.includes(found.name) && ['failed', 'skipped'].includes(found.status));
  if (unmet) return { name, status: 'skipped', detail: `Not tried, since "${unmet.name}" did not pass.`, mend: null };
  try {
    const found = await check.run(signal);
    return typeof found === 'string'
      ? { name, status: 'ok', detail: found, mend: null }
      : { name, status: 'warning', ...found };
  } catch (error) {
    return { name, status: 'failed', detail: error instanceof Error ? error.message : String(error), mend };
  }
}
