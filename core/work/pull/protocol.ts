// The conversation between the work table and a forge, for a project that lands by pull request.
import * as z from 'zod';
import { hash, type Change } from '../../attempt/index.ts';

const ticket = z.number().int();

/** Make the item's one pull request show this change. Answer: `proposed` or `publish-failed`. */
export interface Proposal extends Change {
  readonly item: string;
  /** The pull request so far, with the head that Pawl last knew. A push must not overwrite any other. */
  readonly known: { readonly number: number; readonly head: string } | null;
  readonly title: string;
  readonly description: string;
  readonly verdict: string;
}

const place = { number: z.number().int(), url: z.string(), head: hash };

export const MAX_OBJECTION_CHARS = 32_000;

const pullStatus = z.object({
  status: z.enum(['open', 'closed']),
  /** Its required checks. */
  ci: z.enum(['none', 'pending', 'passed', 'failed']),
  /** The forge would merge it now, given an up-to-date branch. */
  ready: z.boolean(),
  /** What someone with write access asked to have changed, or what the failed checks said. It is untrusted text. */
  objection: z.string().max(MAX_OBJECTION_CHARS).nullable(),
});

export type PullStatus = z.infer<typeof pullStatus>;

export type Pull = PullStatus & {
  readonly number: number;
  readonly url: string;
  readonly head: string;
  /** Changes whenever Pawl pushes. A poll repeats the one that it began with, so it cannot take our push for another's. */
  readonly ticket: number;
  readonly merged: boolean;
};

const by = ['system'];

export const pullEvents = {
  proposed: { by, schema: z.object({ ticket, ...place }) },
  /** An answer to `push`: the head is pushed, but the forge will not merge it yet. */
  'merge-deferred': { by, schema: z.object({ ticket, ...place }) },
  /** From a poll, when anything differs from the item's record. `base` is where a new head leaves the branch. */
  'pull-seen': { by, schema: pullStatus.extend({ ticket, head: hash, base: hash.nullable() }) },
  /** From a poll, or in answer to `push`. `base` is the commit that the branch had before. */
  merged: {
    by,
    schema: z.object({
      number: z.number().int(),
      base: hash,
      commit: hash,
      /** The item's commit, if the merged commit has exactly its tree. */
      sameTreeAs: hash.nullable(),
    }),
  },
};

type Facts = typeof pullEvents;
export type PullFact<T extends keyof Facts> = { [K in T]: { type: K } & z.infer<Facts[K]['schema']> }[T];
