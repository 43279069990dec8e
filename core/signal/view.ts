import { actionsOf, bareItem, quietDisplay, type Item, type Listing, type Viewer } from '../item/index.ts';
import type { Snapshot } from '../machine/index.ts';
import type { Signal } from './context.ts';
import { signal as table } from './table.ts';
import { lastDay, USERS_KEPT, usersOf } from './tally.ts';

export type SignalSnapshot = Snapshot<typeof table.initial.state, Signal>;

/** It has happened since the supervisor last triaged it, and nobody has chosen to ignore it. */
export const isNew = ({ state, context }: SignalSnapshot): boolean =>
  state !== 'ignored' && context.tally.count > context.triaged;

export const holderOf = ({ state, context }: SignalSnapshot): string | null =>
  state === 'in-incident' ? context.incident : null;

/** Production text appears only under `signal`, which every client frames as untrusted. */
export function viewSignal(snapshot: SignalSnapshot, revision: number, viewer: Viewer): Item {
  const { id, monitor, fingerprint, createdAt, tally, escape, ignored, incident } = snapshot.context;
  const holder = holderOf(snapshot);
  const standing = holder
    ? `It is in ${holder}.`
    : ignored
      ? `Ignored by the ${ignored.by}: ${ignored.reason}`
      : 'It is in no incident.';
  return {
    ...bareItem,
    id,
    kind: 'signal',
    title: `Signal from "${monitor}"`,
    description: '',
    state: snapshot.state,
    revision,
    source: { kind: 'monitor', ref: monitor, details: {} },
    filedAt: createdAt,
    display: {
      ...quietDisplay,
      label: table.table.states[snapshot.state]!.label!,
      stage: 'backlog',
      explanation: `Seen ${tally.count === 1 ? 'once' : `${tally.count} times`}. ${standing}`,
    },
    actions: actionsOf(table, snapshot, viewer, []),
    links: incident === null ? [] : [incident],
    count: tally.count,
    signal: {
      fingerprint,
      monitor,
      severity: tally.severity,
      isNew: isNew(snapshot),
      users: usersOf(tally),
      usersExact: tally.users.length < USERS_KEPT,
      lastDay: lastDay(tally, viewer.at),
      firstSeen: tally.firstSeen,
      lastSeen: tally.lastSeen,
      incident: holder,
      ignored,
      escape,
      latest: tally.latest.slice(0, viewer.detail ? undefined : 1),
    },
  };
}

export function listSignal({ state, context: { id, monitor, fingerprint, createdAt } }: SignalSnapshot): Listing {
  const text = [id, monitor, fingerprint].join('\n');
  return {
    kind: 'signal',
    open: state !== 'ignored',
    attention: false,
    archived: false,
    parent: null,
    createdAt,
    text,
  };
}

/** The little of a signal that panels and findings need. It holds no production text. */
export interface SignalLine extends Pick<Signal, 'id' | 'monitor' | 'fingerprint' | 'ignored'> {
  readonly count: number;
  readonly severity: number;
  readonly firstSeen: number;
  readonly lastSeen: number;
  /** The open incident that holds it. */
  readonly incident: string | null;
  readonly isNew: boolean;
  readonly merged: boolean;
}

export function signalLine(snapshot: SignalSnapshot): SignalLine {
  const { id, monitor, fingerprint, ignored, tally } = snapshot.context;
  const { count, severity, firstSeen, lastSeen, merged } = tally;
  const standing = { ignored, incident: holderOf(snapshot), isNew: isNew(snapshot) };
  return { id, monitor, fingerprint, count, severity, firstSeen, lastSeen, merged, ...standing };
}
