import type { ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import type { Overview, Some } from '../../collector/monitors/overview.ts';
import { useLive } from '../api/queries.ts';
import { count, words } from '../format.ts';
import { Actions } from '../item/actions.tsx';
import { Page } from '../shell/page.tsx';
import { Empty } from '../ui/facts.tsx';
import { Loaded } from '../ui/notice.tsx';
import { Rows } from '../work/row.tsx';
import { FindingNotices } from './findings.tsx';
import { LadderCard, MonitorCard } from './panels.tsx';
import { QuestionCard } from './question.tsx';
import { SignalCard } from './signal.tsx';

export function MonitorsPage(): ReactNode {
  const overview = useLive<Overview>('/board/monitors');
  return (
    <Page title="Monitors">
      <FindingNotices />
      <Loaded query={overview}>
        {({ questions, incidents, signals, monitors, ladder }) => (
          <div className="monitoring">
            <div>
              <Group label="Questions" some={questions} empty="Nothing waits for your answer.">
                <Cards items={questions.items} show={(item) => <QuestionCard key={item.id} item={item} />} />
              </Group>
              {Object.entries(incidents).map(([stage, some]) => (
                <Group key={stage} label={words(stage)} some={some} empty="No incident.">
                  <Rows items={some.items} />
                </Group>
              ))}
              <Group label="Signals in no incident" some={signals} empty="None.">
                <Cards
                  items={signals.items}
                  show={(item) => (
                    <SignalCard key={item.id} item={item}>
                      <Actions item={item} />
                    </SignalCard>
                  )}
                />
              </Group>
            </div>
            <aside aria-label="Monitors and the ladder">
              <section className="group" aria-label="Monitors">
                <h2>Monitors</h2>
                {monitors.length === 0 && <Empty>The config has no monitors.</Empty>}
                <ul className="cards">
                  {monitors.map((monitor) => (
                    <MonitorCard key={monitor.id} monitor={monitor} />
                  ))}
                </ul>
              </section>
              <section className="group" aria-label="The ladder">
                <h2>The ladder</h2>
                <ul className="cards">
                  <LadderCard ladder={ladder} />
                </ul>
              </section>
            </aside>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

const Cards = ({ items, show }: { items: readonly Item[]; show: (item: Item) => ReactNode }): ReactNode => (
  <ul className="cards">{items.map(show)}</ul>
);

function Group({
  label,
  some: { items, total },
  empty,
  children,
}: {
  label: string;
  some: Some;
  empty: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="group" aria-label={label}>
      <h2>
        {label} <span className="total">{count(total)}</span>
      </h2>
      {total > 0 ? children : <Empty>{empty}</Empty>}
      {total > items.length && <Empty>Search to reach the other {count(total - items.length)}.</Empty>}
    </section>
  );
}
