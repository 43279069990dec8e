import type { ComponentType, ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { Incident, Signal } from '../monitors/sections.tsx';
import { RunProgress } from '../runs/sections.tsx';
import { Badge } from '../ui/badge.tsx';
import { Fact, Facts, Hash, Section } from '../ui/facts.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Moment } from '../ui/time.tsx';
import { Report } from './attempts.tsx';
import { Family } from './family.tsx';
import { Path } from './path.tsx';
import { Related, Source } from './source.tsx';
import { Findings } from './standing.tsx';

/** From top to bottom. A section that has nothing to say about an item renders nothing. */
const sections: readonly ComponentType<{ item: Item }>[] = [
  Related,
  Diagnosis,
  Description,
  Incident,
  Signal,
  RunProgress,
  Gaps,
  Acceptance,
  Resolution,
  Family,
  Source,
  Path,
];

export const Overview = ({ item }: { item: Item }): ReactNode =>
  sections.map((View, index) => <View key={index} item={item} />);

function Description({ item: { description } }: { item: Item }): ReactNode {
  return (
    description && (
      <Section title="Description">
        <Markdown text={description} />
      </Section>
    )
  );
}

/** Until anything else is attempted, it is the latest word on why the item stopped. */
function Diagnosis({ item: { attempts } }: { item: Item }): ReactNode {
  const last = attempts.at(-1);
  if (last?.role !== 'inspector' || last.endedAt === null) return null;
  return (
    <Section title="Diagnosis">
      <div className="card">
        <header>
          <Badge {...last} />
          <span className="muted">
            As of revision {last.revision}, <Moment at={last.orderedAt} />
          </span>
        </header>
        <Report attempt={last} />
      </div>
    </Section>
  );
}

function Gaps({ item: { gaps } }: { item: Item }): ReactNode {
  return (
    gaps.length > 0 && (
      <Section title="What is missing">
        <Findings findings={gaps.map(({ detail }) => detail)} />
      </Section>
    )
  );
}

function Acceptance({ item: { detail } }: { item: Item }): ReactNode {
  return (
    Boolean(detail?.acceptance.length) && (
      <Section title="Acceptance criteria">
        <Findings findings={detail!.acceptance} />
      </Section>
    )
  );
}

function Resolution({ item: { resolution } }: { item: Item }): ReactNode {
  return (
    resolution && (
      <Section title={resolution.kind === 'report' ? 'Report' : 'Resolution'}>
        {resolution.evidence && <Markdown text={resolution.evidence} />}
        <Facts>
          <Fact name="Recorded">
            <Moment at={resolution.at} />
          </Fact>
          <Fact name="Commit">{resolution.commit && <Hash commit={resolution.commit} />}</Fact>
        </Facts>
      </Section>
    )
  );
}
