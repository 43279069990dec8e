// What an item's page adds for a monitor's incident, and for a signal.
import type { ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { oneLine } from '../../../core/untrusted.ts';
import { useItem } from '../api/queries.ts';
import { words } from '../format.ts';
import { itemLink } from '../route.ts';
import { Badge } from '../ui/badge.tsx';
import { Fact, Facts, Hash, Section } from '../ui/facts.tsx';
import { Loaded } from '../ui/notice.tsx';
import { Moment } from '../ui/time.tsx';
import { QuestionCard } from './question.tsx';
import { SignalCard } from './signal.tsx';

/** Each is a request of its own. */
const SIGNALS_SHOWN = 20;

const Linked = ({ id, show }: { id: string; show: (item: Item) => ReactNode }): ReactNode => (
  <Loaded query={useItem(id)}>{show}</Loaded>
);

export function Incident({ item }: { item: Item }): ReactNode {
  if (!item.incident) return null;
  const { stage, severity, scope, decision, question, remedyQuestion, signals } = item.incident;
  const commit = item.deployedCommit ?? item.detail?.change?.commit;
  const questions = [question, remedyQuestion].filter((id) => id !== null);
  return (
    <>
      <Section title="Incident">
        <Facts>
          <Fact name="Stage">{words(stage)}</Fact>
          <Fact name="Severity and scope">{`${severity} of 4, ${scope}`}</Fact>
          <Fact name="Decision">
            {decision && (
              <>
                Fix it, by {decision.by === 'default' ? 'default' : `the ${decision.by}`}, <Moment at={decision.at} />
                {decision.reason && `: ${oneLine(decision.reason)}`}
              </>
            )}
          </Fact>
          <Fact name="Fix">
            {item.attempts.length > 0 && (
              <span className="line">
                <Badge {...item.display} />
                {commit && (
                  <a href={itemLink(item.id, 'changes')}>
                    <Hash commit={commit} />
                  </a>
                )}
              </span>
            )}
          </Fact>
        </Facts>
      </Section>
      {questions.length > 0 && (
        <Section title="Questions">
          <ul className="cards">
            {questions.map((id) => (
              <Linked key={id} id={id} show={(asked) => <QuestionCard item={asked} />} />
            ))}
          </ul>
        </Section>
      )}
      <Section title="Fingerprints">
        <ul className="cards">
          {signals.slice(0, SIGNALS_SHOWN).map((id) => (
            <Linked key={id} id={id} show={(signal) => <SignalCard item={signal} folded />} />
          ))}
        </ul>
        {signals.length > SIGNALS_SHOWN && (
          <p className="line">
            {signals.slice(SIGNALS_SHOWN).map((id) => (
              <a key={id} href={itemLink(id)}>
                {id}
              </a>
            ))}
          </p>
        )}
      </Section>
    </>
  );
}

export function Signal({ item }: { item: Item }): ReactNode {
  return (
    item.signal && (
      <ul className="cards">
        <SignalCard item={item} />
      </ul>
    )
  );
}
