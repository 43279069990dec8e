import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { useItemPages } from '../api/queries.ts';
import { Empty } from '../ui/facts.tsx';
import { Loaded } from '../ui/notice.tsx';
import { facetNames, isNarrowed, useFilter } from './filters.tsx';
import { More, Rows } from './row.tsx';

interface Props {
  readonly label: string;
  readonly query: Record<string, string>;
}

/** Work that is over or put away. It stays folded, and unread, until it is opened or a search reaches into it. */
export function Shelf({ label, query }: Props): ReactNode {
  const [chosen, choose] = useState<boolean>();
  const searching = 'q' in useFilter();
  const open = chosen ?? searching;
  return (
    <section className="group shelf" aria-label={label}>
      <h2>
        <button type="button" aria-expanded={open} onClick={() => choose(!open)}>
          <ChevronRight />
          {label}
        </button>
      </h2>
      {open && <Contents query={query} />}
    </section>
  );
}

function Contents({ query }: Pick<Props, 'query'>): ReactNode {
  const filter = useFilter();
  const { q, kind } = filter;
  const found = useItemPages({ ...query, ...(q && { q }), ...(kind && { kind }) });
  const matches = (item: Item): boolean => facetNames.every((name) => !filter[name] || filter[name] === item[name]);
  const nothing = found.hasNextPage ? 'No match among the newest.' : isNarrowed(filter) ? 'No match.' : 'Nothing yet.';
  return (
    <Loaded query={found}>
      {({ pages }) => {
        const items = pages.flatMap((page) => page.items).filter(matches);
        return (
          <>
            {items.length > 0 ? <Rows items={items} /> : <Empty>{nothing}</Empty>}
            {found.hasNextPage && <More onClick={found.fetchNextPage} />}
          </>
        );
      }}
    </Loaded>
  );
}
