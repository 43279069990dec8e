import type { ReactNode } from 'react';
import type { Display } from '../../../core/item/index.ts';
import { rungMeanings } from '../../../core/trust/rungs.ts';
import { oneLine } from '../../../core/untrusted.ts';
import type { LadderView, MonitorView } from '../../collector/monitors/panel.ts';
import { count, words } from '../format.ts';
import { ActionButton } from '../item/actions.tsx';
import { itemLink } from '../route.ts';
import { Badge } from '../ui/badge.tsx';
import { Fact, Facts } from '../ui/facts.tsx';
import { Ago } from '../ui/time.tsx';
import { Untrusted } from '../ui/untrusted.tsx';

const liveness: Record<MonitorView['liveness'], Pick<Display, 'tone' | 'label'>> = {
  alive: { tone: 'good', label: 'Alive' },
  silent: { tone: 'bad', label: 'Silent' },
  unknown: { tone: 'neutral', label: 'Not known to be alive' },
};

export function MonitorCard({ monitor }: { monitor: MonitorView }): ReactNode {
  const { id, kind, trouble, signals, newSignals, occurrences, lastSeen, ignored } = monitor;
  return (
    <li className="card">
      <header>
        <strong>{id}</strong>
        <Badge {...liveness[monitor.liveness]} />
        <span className="muted">{words(kind)}</span>
      </header>
      <Facts>
        <Fact name="Signals">{`${count(signals)} (${count(newSignals)} untriaged)`}</Fact>
        <Fact name="Occurrences">{count(occurrences)}</Fact>
        <Fact name="Last">{lastSeen !== null && <Ago at={lastSeen} />}</Fact>
      </Facts>
      {trouble && <Untrusted text={trouble} />}
      {ignored.length > 0 && (
        <ul className="findings" aria-label="Ignored">
          {ignored.map(({ id: signal, fingerprint, by, reason }) => (
            <li key={signal}>
              <a href={itemLink(signal)}>{oneLine(fingerprint)}</a> is ignored by the {by}: {oneLine(reason)}
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}

export function LadderCard({ ladder: { id, classes, fixes, actions } }: { ladder: LadderView }): ReactNode {
  const subject = { id, title: 'The ladder', revision: null };
  return (
    <li className="card">
      <div className="rungs">
        <Facts>
          {classes.map(({ name, rung, ceiling }) => (
            <Fact key={name} name={words(name)}>
              <span title={name}>{`${words(rungMeanings[rung])} (rung ${rung} of ${ceiling})`}</span>
            </Fact>
          ))}
          <Fact name="New fixes">{`${fixes.held ? 'Held. ' : ''}${fixes.today} of ${fixes.perDay} today, ${fixes.waiting.length} waiting`}</Fact>
        </Facts>
      </div>
      <div className="actions">
        {actions.map((action) => (
          <ActionButton key={action.name} subject={subject} action={action} />
        ))}
      </div>
    </li>
  );
}
