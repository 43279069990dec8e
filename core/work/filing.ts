// What an item is, as opposed to where it has got to.
import * as z from 'zod';
import { selection } from '../attempt/index.ts';

export const priorities = ['P0', 'P1', 'P2', 'P3'] as const;

export const source = z.object({
  /** How it came: `owner`, `assistant`, `family`, `research`, `import`, … */
  kind: z.string(),
  /** Its name at the source. */
  ref: z.string().nullable(),
  /** Whatever else the source said, kept whole. */
  details: z.record(z.string(), z.unknown()),
});

/** A fact that the item ought to have and lacks. */
export const gap = z.object({ name: z.string(), detail: z.string() });
export type Gap = z.infer<typeof gap>;

/** The one gap that the owner may dispatch past. */
export const BRIEF_GAP = 'brief';

export const filing = z.object({
  kind: z.enum(['incident', 'intent', 'research']),
  title: z.string(),
  description: z.string(),
  acceptance: z.array(z.string()),
  type: z.string().nullable(),
  priority: z.enum(priorities).nullable(),
  source,
  /** Who builds it; null leaves that to the policy in force. */
  selection: selection.nullable(),
  /** A digest of the request, by which a repeat is told from a clash. */
  requestHash: z.string().nullable(),
  /** When it happened, in the source's own words, as opposed to when it was filed. */
  occurredAt: z.object({ date: z.string(), precision: z.string() }).nullable(),
});
export type Filing = z.infer<typeof filing>;

/** A filing with nothing invented: whatever is not given is absent. */
export function filingOf(given: Pick<Filing, 'kind' | 'title'> & Partial<Filing>): Filing {
  return {
    description: '',
    acceptance: [],
    type: null,
    priority: null,
    source: { kind: 'owner', ref: null, details: {} },
    selection: null,
    requestHash: null,
    occurredAt: null,
    ...given,
  };
}
