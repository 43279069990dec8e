import { useSyncExternalStore, type ReactNode } from 'react';
import { atom } from '../atom.ts';
import { duration, exactMoment, moment } from '../format.ts';

const now = atom(Date.now());
setInterval(() => now.set(Date.now()), 1_000);

/** Renders again only when the words change. */
const useClock = (say: (now: number) => string): string => useSyncExternalStore(now.subscribe, () => say(now.get()));

function Time({ at, children }: { at: number; children: string }): ReactNode {
  return (
    <time dateTime={new Date(at).toISOString()} title={exactMoment(at)}>
      {children}
    </time>
  );
}

export const Moment = ({ at }: { at: number }): ReactNode => <Time at={at}>{moment(at)}</Time>;

export const Elapsed = ({ since }: { since: number }): ReactNode => (
  <Time at={since}>{useClock((time) => duration(time - since))}</Time>
);

export const Ago = ({ at }: { at: number }): ReactNode => (
  <Time at={at}>
    {useClock((time) => (time - at < 5_000 ? 'just now' : `${duration(time - at).split(' ')[0]} ago`))}
  </Time>
);

export const Countdown = ({ to }: { to: number }): ReactNode => (
  <Time at={to}>{useClock((time) => `in ${duration(to - time)}`)}</Time>
);
