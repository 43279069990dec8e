import type { ReactNode } from 'react';
import type { Measures, Spread } from '../collector/measures/summary.ts';
import { useLive } from './api/queries.ts';
import { ABSENT, count, dollars, duration, percent, plural } from './format.ts';
import { Page } from './shell/page.tsx';
import { Section } from './ui/facts.tsx';
import { Loaded } from './ui/notice.tsx';

export function MeasuresPage(): ReactNode {
  return (
    <Page title="Measures">
      <Loaded query={useLive<Measures>('/measures')}>{(measures) => <Tiles {...measures} />}</Loaded>
    </Page>
  );
}

const shareOf = (part: number, whole: number): string => (whole === 0 ? ABSENT : percent(part / whole));

function Tiles({ items, personWait, queueWait, accepted, cost, rework, deploys }: Measures): ReactNode {
  return (
    <div className="measures">
      <p className="muted">
        Over the latest {plural(items, 'item')}. A result is accepted when it is resolved on a reviewer's approval. A
        finished model call is not a success.
      </p>
      <Section title="Waiting">
        <dl className="tiles">
          <Times name="On a person" spread={personWait} />
          <Times name="In the queue" spread={queueWait} />
        </dl>
      </Section>
      <Section title="Getting a result accepted">
        <dl className="tiles">
          <Times name="From filing to accepted" spread={accepted} />
          <Tile
            name="Cost for each accepted result"
            value={cost.perAccepted === null ? ABSENT : `${cost.unpriced > 0 ? '≥ ' : ''}${dollars(cost.perAccepted)}`}
          >
            Failed and cancelled work is counted in.
          </Tile>
          <Tile name="Costs unknown" value={shareOf(cost.unpriced, cost.attempts)}>
            {count(cost.unpriced)} of {plural(cost.attempts, 'attempt')} named no price.
          </Tile>
        </dl>
      </Section>
      <Section title="Quality">
        <dl className="tiles">
          <Tile name="Work redone" value={shareOf(rework.redone, rework.built)}>
            {count(rework.redone)} of {plural(rework.built, 'item')} had to be built or repaired again.
          </Tile>
          <Tile name="Deploys verified" value={shareOf(deploys.verified, deploys.ended)}>
            {count(deploys.verified)} of {plural(deploys.ended, 'deploy')} were then reported live and healthy.
          </Tile>
        </dl>
      </Section>
    </div>
  );
}

function Times({ name, spread: { count: items, median, p90 } }: { name: string; spread: Spread }): ReactNode {
  return (
    <Tile name={name} value={median === null ? ABSENT : duration(median)}>
      {p90 === null
        ? 'Nothing to measure yet.'
        : `The median of ${plural(items, 'item')}. Nine in ten: ${duration(p90)} or less.`}
    </Tile>
  );
}

function Tile({ name, value, children }: { name: string; value: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd className="figure">{value}</dd>
      <dd className="muted">{children}</dd>
    </div>
  );
}
