import type { ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { occurrenceText } from '../../../core/signal/words.ts';
import { oneLine } from '../../../core/untrusted.ts';
import { count, plural } from '../format.ts';
import { itemLink } from '../route.ts';
import { Badge } from '../ui/badge.tsx';
import { Fact, Facts } from '../ui/facts.tsx';
import { Ago, Moment } from '../ui/time.tsx';
import { Untrusted } from '../ui/untrusted.tsx';

export const Severity = ({ severity }: { severity: number }): ReactNode => (
  <Badge tone={severity >= 3 ? 'bad' : 'neutral'} label={`Severity ${severity}`} />
);

/** With `folded`, even the latest occurrence waits to be asked for. */
export function SignalCard({
  item,
  folded,
  children,
}: {
  item: Item;
  folded?: boolean;
  children?: ReactNode;
}): ReactNode {
  const { fingerprint, severity, users, usersExact, lastDay, firstSeen, lastSeen, escape, latest } = item.signal!;
  const [shown, rest] = folded ? [[], latest] : [latest.slice(0, 1), latest.slice(1)];
  const occurrence = (seen: (typeof latest)[number], index: number): ReactNode => (
    <div key={index}>
      {rest.length > 0 && <Moment at={seen.happenedAt} />}
      <Untrusted text={occurrenceText(seen)} />
    </div>
  );
  return (
    <li className="card signal">
      <header>
        <a href={itemLink(item.id)}>
          <code>{oneLine(fingerprint)}</code>
        </a>
        <Severity severity={severity} />
        {escape && <Badge tone="waiting" label={`Suspected escape from ${escape.commit.slice(0, 10)}`} />}
        <span className="muted">
          last seen <Ago at={lastSeen} />
        </span>
      </header>
      <Facts>
        <Fact name="Occurrences">{`${count(item.count!)} (${count(lastDay.count)} in 24 hours)`}</Fact>
        <Fact name="Users">
          {users > 0 && `${usersExact ? '' : 'At least '}${count(users)} (${count(lastDay.users)} in 24 hours)`}
        </Fact>
        <Fact name="First seen">
          <Moment at={firstSeen} />
        </Fact>
      </Facts>
      {shown.map(occurrence)}
      {rest.length > 0 && (
        <details>
          <summary>{plural(rest.length, folded ? 'latest event' : 'earlier event')}</summary>
          {rest.map(occurrence)}
        </details>
      )}
      {children}
    </li>
  );
}
