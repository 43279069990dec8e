// What a signal and the incident that holds it say to each other. The signal decides which incident that is.
import * as z from 'zod';
import type { InputOf, Letter } from '../machine/index.ts';

const id = z.string();

/** What an incident knows of one of its signals. It is sent when it matters, not at every occurrence. */
export const sighting = z.object({
  id,
  monitor: z.string(),
  severity: z.number(),
  /** The usual time between two occurrences; null until there have been two. */
  gapMs: z.number().nullable(),
  /** Its latest occurrence in words. This is production text. */
  excerpt: z.string(),
});
export type Sighting = z.infer<typeof sighting>;

export const toIncidentEvents = {
  'signal-joined': {
    by: ['signal'],
    schema: z.object({ id, sighting, title: z.string(), description: z.string(), recurs: id.nullable() }),
  },
  'signal-changed': { by: ['signal'], schema: z.object({ sighting }) },
  'signal-recurred': { by: ['signal'], schema: z.object({ sighting, happenedAt: z.number() }) },
};

export const toSignalEvents = {
  watch: { by: ['work'], schema: z.object({ incident: id, since: z.number() }) },
  /** `fixedAt` is null for an incident that was cancelled. Anything that happens after it is a recurrence. */
  'incident-ended': { by: ['work'], schema: z.object({ incident: id, fixedAt: z.number().nullable() }) },
};

export const toSignal = (signal: string, event: InputOf<typeof toSignalEvents>): Letter => ({
  machine: 'signal',
  id: signal,
  event,
});

export const toIncident = (incident: string, event: InputOf<typeof toIncidentEvents>): Letter[] => [
  { machine: 'work', id: incident, event },
];
