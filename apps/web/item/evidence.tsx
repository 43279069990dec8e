import type { ReactNode } from 'react';
import type { AttemptView, Item } from '../../../core/item/index.ts';
import { ABSENT } from '../format.ts';
import { Badge } from '../ui/badge.tsx';
import { Empty, Fact, Facts, Hash, Section } from '../ui/facts.tsx';
import { Moment } from '../ui/time.tsx';
import { Report } from './attempts.tsx';

export function Evidence({ item: { evidence, attempts } }: { item: Item }): ReactNode {
  const by = (role: string): AttemptView[] => attempts.filter((attempt) => attempt.role === role).toReversed();
  return (
    <>
      <Section title="Commits">
        <Facts>
          {Object.entries({ Reviewed: evidence.reviewed, Landed: evidence.landed, Live: evidence.live }).map(
            ([name, proof]) => (
              <Fact key={name} name={name}>
                {proof && (
                  <span className="line">
                    <code>{proof.commit}</code>{' '}
                    <span className="muted">
                      <Moment at={proof.at} />
                    </span>
                  </span>
                )}
              </Fact>
            ),
          )}
        </Facts>
      </Section>
      <Judgements title="Verdicts" attempts={by('reviewer')} none="No review has run." />
      <Judgements title="Checks" attempts={by('checks')} none="No checks have run." />
    </>
  );
}

function Judgements({ title, attempts, none }: { title: string; attempts: AttemptView[]; none: string }): ReactNode {
  return (
    <Section title={title}>
      {attempts.length === 0 && <Empty>{none}</Empty>}
      {attempts.map((attempt) => (
        <div key={attempt.id} className="card">
          <header>
            <Badge {...attempt} />
            {attempt.commit ? <Hash commit={attempt.commit} /> : ABSENT}
            <span className="muted">{attempt.endedAt && <Moment at={attempt.endedAt} />}</span>
          </header>
          <Report attempt={attempt} />
        </div>
      ))}
    </Section>
  );
}
