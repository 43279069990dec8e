// A signal is one fingerprint. It owns which incident holds it, so no two open incidents can share one.
import { defineMachine } from '../machine/index.ts';
import { HOUR_MS } from '../time.ts';
import { announceJoin, blankSignal, events, happenedAt, nameIncident, observe, sightingOf } from './context.ts';
import type { Signal, SignalEvent } from './context.ts';
import { toIncident } from './protocol.ts';

type Observed = SignalEvent<'observed'>;
type FromIncident = SignalEvent<'watch' | 'incident-ended'>;

const TIME_TO_CLEAR_MS = 12 * HOUR_MS;

const guards = {
  reachesThreshold: {
    // A signal whose incident was cancelled has been judged by a person, and opens no other by itself.
    test: (signal: Signal, event: Observed): boolean =>
      signal.incident === null && observe(signal, event).tally.count >= (event.threshold ?? Infinity),
    refusal: 'It has not reached a threshold.',
  },
  afterTheFix: {
    test: ({ fixedAt }: Signal, event: Observed): boolean => happenedAt(event) > (fixedAt ?? Infinity),
    refusal: 'It happened before the fix.',
  },
  raisesSeverity: {
    test: ({ tally }: Signal, { observation }: Observed): boolean => observation.severity > tally.severity,
    refusal: 'It is no more severe than before.',
  },
  fromItsIncident: {
    test: (signal: Signal, { incident }: FromIncident): boolean => signal.incident === incident,
    refusal: 'That incident does not hold this signal.',
  },
  seenSince: {
    test: ({ tally }: Signal, event: FromIncident): boolean =>
      tally.lastSeen > (event.type === 'watch' ? event.since : (event.fixedAt ?? Infinity)),
    refusal: 'Nothing has happened since.',
  },
  mayLift: {
    test: ({ ignored }: Signal, { actor }: SignalEvent): boolean => actor === 'owner' || actor === ignored!.by,
    refusal: 'The owner ignored it, and only the owner can lift that.',
  },
  firesOn: {
    test: ({ fixedAt }: Signal, { at }: SignalEvent): boolean => at > (fixedAt ?? Infinity) + TIME_TO_CLEAR_MS,
    refusal: 'It may yet clear.',
  },
  isFiring: { test: ({ firingAt }: Signal): boolean => firingAt !== null, refusal: 'It is not known to be firing.' },
};

const effects = {
  announceJoin: { letters: announceJoin },
  announceChange: {
    letters: (signal: Signal) => toIncident(signal.incident!, { type: 'signal-changed', sighting: sightingOf(signal) }),
  },
  announceRecurrence: {
    letters: (signal: Signal) =>
      toIncident(signal.incident!, {
        type: 'signal-recurred',
        sighting: sightingOf(signal),
        happenedAt: signal.tally.lastSeen,
      }),
  },
};

const ignore = (signal: Signal, { actor, reason, at }: SignalEvent<'ignore'>): Signal => ({
  ...signal,
  ignored: { by: actor, reason, at },
});
const unignore = (signal: Signal): Signal => ({ ...signal, ignored: null });
const join = (signal: Signal, { incident }: SignalEvent<'join'>): Signal => ({ ...signal, incident, fixedAt: null });
const watch = (signal: Signal, { since }: SignalEvent<'watch'>): Signal => ({ ...signal, fixedAt: since });
const stopWatching = (signal: Signal): Signal => ({ ...signal, fixedAt: null });
const noteEnding = (signal: Signal, { fixedAt }: SignalEvent<'incident-ended'>): Signal => ({ ...signal, fixedAt });
const noteFiring = (signal: Signal, { at }: SignalEvent): Signal => ({ ...signal, firingAt: at });
const noteCleared = (signal: Signal, { at }: SignalEvent): Signal => ({ ...signal, firingAt: null, clearedAt: at });
const noteTriage = (signal: Signal, { count }: SignalEvent<'triaged'>): Signal => ({
  ...signal,
  triaged: Math.max(signal.triaged, count),
});

const opening = { to: 'in-incident', do: ['announceJoin'] } as const;

export const signal = defineMachine({
  name: 'signal',
  initial: 'unseen',
  context: blankSignal,
  events,
  guards,
  effects,
  states: {
    unseen: { label: 'Not seen', waitsOn: 'system' },
    open: { label: 'Open', waitsOn: 'person' },
    ignored: { label: 'Ignored', waitsOn: 'person' },
    'in-incident': { label: 'In an incident', waitsOn: 'system' },
  },
  sets: { seen: ['open', 'ignored', 'in-incident'] },
  mainWay: ['open', 'in-incident'],
  rows: [
    { from: ['unseen', 'open'], on: 'observed', if: ['reachesThreshold'], update: [observe, nameIncident], ...opening },
    { from: 'open', on: 'observed', if: ['afterTheFix'], update: [observe, nameIncident], ...opening },
    { from: 'unseen', on: 'observed', to: 'open', update: observe },
    {
      from: 'in-incident',
      on: 'observed',
      if: ['afterTheFix'],
      update: [observe, stopWatching],
      do: ['announceRecurrence'],
    },
    { from: 'in-incident', on: 'observed', if: ['raisesSeverity'], update: observe, do: ['announceChange'] },
    { from: 'seen', on: 'observed', update: observe },
    // An alert that outlasts its resolved incident never happens again, since it never stopped.
    { from: 'open', on: 'still-firing', if: ['firesOn'], update: [noteFiring, nameIncident], ...opening },
    { from: 'seen', on: 'still-firing', update: noteFiring },
    { from: 'seen', on: 'cleared', if: ['isFiring'], update: noteCleared },

    { from: 'seen', on: 'triaged', update: noteTriage },
    { from: 'open', on: 'ignore', to: 'ignored', update: ignore },
    { from: 'ignored', on: 'unignore', if: ['mayLift'], to: 'open', update: unignore },
    { from: 'open', on: 'open-incident', update: nameIncident, ...opening },
    { from: 'open', on: 'join', update: join, ...opening },

    // An occurrence may have come while the incident's letter was on its way, so each looks back as well as forward.
    { from: 'in-incident', on: 'watch', if: ['fromItsIncident', 'seenSince'], do: ['announceRecurrence'] },
    { from: 'in-incident', on: 'watch', if: ['fromItsIncident'], update: watch, do: ['announceChange'] },
    {
      from: 'in-incident',
      on: 'incident-ended',
      if: ['fromItsIncident', 'seenSince'],
      update: nameIncident,
      ...opening,
    },
    { from: 'in-incident', on: 'incident-ended', if: ['fromItsIncident'], to: 'open', update: noteEnding },
  ],
});
