// The conversation between the work table and git and production: what it orders, and the facts that come back.
import * as z from 'zod';
import { hash, type Change } from '../attempt/index.ts';
import type { Proposal } from './pull/protocol.ts';

const detail = z.string().max(16_000);

/** Each order carries a ticket, and its answer repeats it, so a late answer is known for what it is. */
const ticket = z.number().int();

export interface ReleaseOrders {
  /** Bring the change up to the tip of the branch. Answer: `integrated`, `conflicted` or `publish-failed`. */
  integrate: Change & { ticket: number };
  /**
   * Fast-forward the branch to the commit. Answer: `landed`, `branch-moved` or `publish-failed`. With `pull`, merge that
   * pull request, pinned to the commit: the answer is then `merged` or `merge-deferred` in place of `landed`.
   */
  push: { ticket: number; commit: string; pull?: Proposal };
  /** Look at production once, before deploying. Answer: `surveyed` or `survey-failed`. */
  survey: { ticket: number; commit: string; lastVerified: string | null };
  /** Wait up to the settle time for production to report the commit and be healthy. Answer: `verified`. */
  verify: { ticket: number; commit: string; /** A descendant of the commit will do. */ orLater?: boolean };
}

export const releaseFacts = {
  /**
   * The change as it now stands: untouched if its base is the tip or it is already on the branch, else rebased and
   * anchored. A rebase that leaves nothing to change gives the tip as both `base` and `commit`.
   */
  integrated: z.object({ ticket, base: hash, commit: hash }),
  conflicted: z.object({ ticket, detail }),
  landed: z.object({ ticket, commit: hash }),
  'branch-moved': z.object({ ticket }),
  'publish-failed': z.object({ ticket, detail }),
  surveyed: z.object({
    ticket,
    /** The live commit; null if the probe printed nothing, failed, or named a commit that the repository lacks. */
    live: hash.nullable(),
    /** The live commit is the item's, or a descendant of it. */
    included: z.boolean(),
    /** The item's commit lacks the last verified one, so deploying it would take production back. */
    behind: z.boolean(),
  }),
  /** Not even the repository could say how the commits stand, so deploying might take production back. */
  'survey-failed': z.object({ ticket, detail }),
  verified: z.object({
    ticket,
    /** False if the probe itself kept failing, so that nothing is known. */
    answered: z.boolean(),
    /** What the probe last printed; null for nothing. */
    live: hash.nullable(),
    /** With `orLater`: the live commit contains the item's. */
    included: z.boolean().optional(),
    /** Null where no health check is configured, or the hash never matched. */
    healthy: z.boolean().nullable(),
    detail,
  }),
};

type Facts = typeof releaseFacts;
export type ReleaseFact<T extends keyof Facts = keyof Facts> = { [K in T]: { type: K } & z.infer<Facts[K]> }[T];
