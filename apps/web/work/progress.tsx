import type { ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { Ago, Countdown, Elapsed, Moment } from '../ui/time.tsx';

/** The facts that move: a place in line, the time at work, the end of a wait. */
export function Progress({ item: { display, attempts, family } }: { item: Item }): ReactNode {
  const { place, since, until } = display;
  const lastActivity = attempts.at(-1)?.lastActivity?.outputAt;
  return (
    <span className="progress">
      {family && (
        <span>{`${family.counts['done'] ?? 0} of ${family.children.length - (family.counts['cancelled'] ?? 0)} done`}</span>
      )}
      {place !== null && <span>No. {place} in line</span>}
      {until !== null && (
        <span>
          until <Moment at={until} />, <Countdown to={until} />
        </span>
      )}
      {since !== null && (
        <span>
          for <Elapsed since={since} />
        </span>
      )}
      {since !== null && (
        <span>
          {lastActivity ? (
            <>
              active <Ago at={lastActivity} />
            </>
          ) : (
            'no output yet'
          )}
        </span>
      )}
    </span>
  );
}
