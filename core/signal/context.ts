import * as z from 'zod';
import type { EventOf, Letter } from '../machine/index.ts';
import { escape, observation, type Escape } from './observation.ts';
import { toIncident, toSignalEvents, type Sighting } from './protocol.ts';
import { counted, emptyTally, usualGap, type Tally } from './tally.ts';
import { occurrenceText } from './words.ts';

export interface Signal {
  readonly id: string;
  readonly monitor: string;
  readonly fingerprint: string;
  readonly createdAt: number;
  readonly tally: Tally;
  /** It first happened in a file that the last release had changed. */
  readonly escape: Escape | null;
  /** The count when the supervisor last triaged it. */
  readonly triaged: number;
  readonly ignored: { readonly by: string; readonly reason: string; readonly at: number } | null;
  /** The incident that holds it, or last did. */
  readonly incident: string | null;
  readonly incidents: number;
  /** When a fix went live, or its incident was resolved. What happens after that means that the fix did not hold. */
  readonly fixedAt: number | null;
  /** For an alert: when the monitor last said that it was still firing. Null once it has cleared. */
  readonly firingAt: number | null;
  readonly clearedAt: number | null;
}

export const blankSignal: Signal = {
  id: '',
  monitor: '',
  fingerprint: '',
  createdAt: 0,
  tally: emptyTally,
  escape: null,
  triaged: 0,
  ignored: null,
  incident: null,
  incidents: 0,
  fixedAt: null,
  firingAt: null,
  clearedAt: null,
};

const triagers = ['owner', 'supervisor'];

export const events = {
  ...toSignalEvents,
  observed: {
    by: ['monitor'],
    schema: z.object({
      id: z.string(),
      monitor: z.string(),
      fingerprint: z.string(),
      observation,
      escape: escape.nullable(),
      /** The monitor's setting: so many occurrences open an incident. */
      threshold: z.number().nullable(),
    }),
  },
  /** A resend, which is no new occurrence, but shows that the alert is not quiet either. */
  'still-firing': { by: ['monitor'] },
  cleared: { by: ['monitor'] },
  triaged: { by: ['supervisor'], schema: z.object({ count: z.number() }) },
  ignore: {
    by: triagers,
    label: 'Ignore',
    schema: z.object({ reason: z.string().trim().min(1).max(1_000).meta({ title: 'Why' }) }),
  },
  unignore: { by: triagers, label: 'Stop ignoring' },
  'open-incident': {
    by: triagers,
    label: 'Open an incident',
    schema: z.object({
      title: z.string().trim().min(1).max(1_000).meta({ title: 'Title' }),
      description: z.string().max(32_000).meta({ title: 'Description', format: 'textarea' }).optional(),
    }),
  },
  /** Adds it to an incident that another signal has opened. */
  join: { by: triagers, schema: z.object({ incident: z.string(), title: z.string() }) },
};

export type SignalEvent<T extends keyof typeof events = keyof typeof events> = EventOf<typeof events, undefined, T>;

/** A monitor's clock that runs ahead must not make an old event look like a recurrence for ever. */
export const happenedAt = ({ observation: seen, at }: SignalEvent<'observed'>): number => Math.min(seen.happenedAt, at);

export function observe(signal: Signal, event: SignalEvent<'observed'>): Signal {
  const { id, monitor, fingerprint, at } = event;
  const tally = counted(signal.tally, { ...event.observation, happenedAt: happenedAt(event) }, at);
  if (signal.tally.count > 0) return { ...signal, tally };
  return { ...signal, id, monitor, fingerprint, createdAt: at, escape: event.escape, tally };
}

/** The id follows from the signal and its count of incidents, so opening twice meets the same stream. */
const incidentId = ({ id }: Signal, ordinal: number): string => `inc-${id.replace(/^sig-/, '')}-${ordinal}`;

/** Every incident of monitors is among those of some signal. */
export const incidentsOpenedBy = (signal: Signal): string[] =>
  Array.from({ length: signal.incidents }, (_, index) => incidentId(signal, index + 1));

export function nameIncident(signal: Signal): Signal {
  const incidents = signal.incidents + 1;
  return { ...signal, incidents, incident: incidentId(signal, incidents), fixedAt: null };
}

/** Whether any of these is still firing, and from when they have all been quiet, given a fix that went live at `since`. */
export function alertsAmong(signals: readonly Signal[], since: number): { firingAt: number | null; quietFrom: number } {
  const firing = signals.flatMap(({ firingAt }) => firingAt ?? []);
  return {
    firingAt: firing.length > 0 ? Math.max(...firing) : null,
    quietFrom: Math.max(since, ...signals.flatMap(({ clearedAt }) => clearedAt ?? [])),
  };
}

export function sightingOf({ id, monitor, tally, escape }: Signal): Sighting {
  const excerpt = [
    occurrenceText(tally.latest[0]!),
    `Seen ${tally.count} times.`,
    ...(escape ? [`It first happened in ${escape.file}, which the release of ${escape.commit} had changed.`] : []),
  ].join('\n');
  return { id, monitor, severity: tally.severity, gapMs: usualGap(tally), excerpt };
}

/** A title that Pawl makes up has no production text in it, since titles are shown and briefed without a frame. */
export function announceJoin(signal: Signal, event: SignalEvent, before: Signal): Letter[] {
  const id = signal.incident!;
  const title = 'title' in event ? event.title : `Signal ${signal.id} from the monitor "${signal.monitor}"`;
  const description = ('description' in event && event.description) || '';
  return toIncident(id, {
    type: 'signal-joined',
    id,
    sighting: sightingOf(signal),
    title,
    description,
    recurs: before.incident,
  });
}
