import type { ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { oneLine, stripControls } from '../../../core/untrusted.ts';
import type { Relation } from '../../collector/board/relations.ts';
import { itemPath } from '../api/client.ts';
import { useLive } from '../api/queries.ts';
import { words } from '../format.ts';
import { itemLink } from '../route.ts';
import { Badge } from '../ui/badge.tsx';
import { Fact, Facts, Section } from '../ui/facts.tsx';
import { Failed } from '../ui/notice.tsx';

export function Related({ item }: { item: Item }): ReactNode {
  const { data, error, refetch } = useLive<{ relations: Relation[] }>(`/board${itemPath(item.id)}/relations`);
  if (error?.status) return <Failed problem={error} retry={refetch} />;
  if (!data?.relations.length) return null;
  return (
    <Section title="Related">
      <Facts>
        {data.relations.map(({ relation, id, title, label, tone }) => (
          <Fact key={`${relation} ${id}`} name={relation}>
            <span className="line">
              <a href={itemLink(id)}>{oneLine(title)}</a> <Badge label={label} tone={tone} />
            </span>
          </Fact>
        ))}
      </Facts>
    </Section>
  );
}

/** What the source said, whole. An imported record keeps its row, whose words are shown above already. */
export function Source({ item: { source, title, description } }: { item: Item }): ReactNode {
  const { row, label } = source.details;
  if (typeof row !== 'object' || row === null) return null;
  const facts = Object.entries(row).filter(([, value]) => value !== title && value !== description);
  const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  return (
    <Section title="Source">
      <Facts>
        {[['imported from', label], ...facts].map(([name, value]) => (
          <Fact key={String(name)} name={words(String(name))}>
            {value !== null && <span className="verbatim">{stripControls(textOf(value))}</span>}
          </Fact>
        ))}
      </Facts>
    </Section>
  );
}
