// What items and the desk say to each other. A request carries a ticket that the item chose, and each answer repeats it,
// so an answer to a request that the item has since withdrawn grants nothing.
import * as z from 'zod';
import type { InputOf, Letter } from '../machine/index.ts';

const item = z.string();
const ticket = z.number().int();
const by = ['work', 'run'];

export const requests = {
  'slot-wanted': {
    by,
    schema: z.object({
      item,
      ticket,
      /** Lower goes first; equals keep their order. */
      rank: z.number(),
      /** Whether the attempt counts against the daily budget. Checks do not. */
      metered: z.boolean(),
      account: z.string().nullable(),
      /** The fix of a monitor's incident may take one of the slots that are kept for those. */
      urgent: z.boolean(),
    }),
  },
  'slot-freed': { by, schema: z.object({ item }) },
  'lane-wanted': { by, schema: z.object({ item, ticket, rollback: z.boolean() }) },
  'lane-freed': { by, schema: z.object({ item }) },
  'account-limited': { by, schema: z.object({ account: z.string(), until: z.number() }) },
  'tokens-spent': { by, schema: z.object({ tokens: z.number() }) },
  'release-verified': { by, schema: z.object({ commit: z.string() }) },
  'lift-hold': { by: ['owner', ...by], label: 'Lift the hold on releases' },
};

export const wait = z.object({
  why: z.enum(['busy', 'account-limited', 'budget-spent', 'releases-held']),
  until: z.number().nullable(),
});
export type Wait = z.infer<typeof wait>;

export const answers = {
  'slot-granted': { by: ['desk'], schema: z.object({ ticket }) },
  'slot-deferred': { by: ['desk'], schema: z.object({ ticket, wait }) },
  'lane-granted': { by: ['desk'], schema: z.object({ ticket, lastVerified: z.string().nullable() }) },
  'lane-deferred': { by: ['desk'], schema: z.object({ ticket, held: z.boolean() }) },
};

export type Answer = InputOf<typeof answers>;

/** There is one desk, and this is its id. */
export const DESK = 'desk';

export const toDesk = (event: InputOf<typeof requests>): Letter[] => [{ machine: 'desk', id: DESK, event }];
