import { keepPreviousData } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Board, Group, Grouping } from '../../collector/board/groups.ts';
import { useLive, whileAtWork } from '../api/queries.ts';
import { count } from '../format.ts';
import { FindingNotices } from '../monitors/findings.tsx';
import { Page } from '../shell/page.tsx';
import { Empty } from '../ui/facts.tsx';
import { Loaded } from '../ui/notice.tsx';
import { DeskNotice } from './desk.tsx';
import { Filters, isNarrowed, useFilter } from './filters.tsx';
import { More, Rows } from './row.tsx';
import { Shelf } from './shelf.tsx';

export const InboxPage = (): ReactNode => <WorkPage title="Now" by="need" />;
export const ColumnsPage = (): ReactNode => <WorkPage title="Columns" by="stage" />;
export const ListPage = (): ReactNode => <WorkPage title="List" by="urgency" />;

function WorkPage({ title, by }: { title: string; by: Grouping }): ReactNode {
  const filter = useFilter();
  const [more, setMore] = useState<readonly string[]>([]);
  const query = new URLSearchParams({ by, ...filter, more: more.join() });
  const board = useLive<Board>(`/board?${query.toString()}`, {
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => whileAtWork(state.data?.groups.flatMap(({ items }) => items) ?? []),
  });

  return (
    <Page title={title} tools={<Filters facets={board.data?.facets} />}>
      <DeskNotice />
      <FindingNotices />
      <Loaded query={board}>
        {({ groups }) => (
          <div className={`by-${by}`}>
            {groups.map((group) => (
              <GroupOf
                key={group.id}
                group={group}
                parents={groups.flatMap(({ items }) => items.filter(({ family }) => family))}
                narrowed={isNarrowed(filter)}
                onMore={() => setMore([...more, group.id])}
              />
            ))}
          </div>
        )}
      </Loaded>
      <Shelf label="Ended" query={{ open: 'false', archived: 'false' }} />
      <Shelf label="Archive" query={{ archived: 'true' }} />
    </Page>
  );
}

interface GroupProps {
  readonly group: Group;
  readonly parents: Group['items'];
  readonly narrowed: boolean;
  readonly onMore: () => void;
}

function GroupOf({ group, parents, narrowed, onMore }: GroupProps): ReactNode {
  const { label, total, items, empty, expandable } = group;
  const hidden = total - items.length;
  if (total === 0 && empty === null) return null;
  return (
    <section className="group" aria-label={label} data-empty={total === 0}>
      <h2>
        {label} <span className="total">{count(total)}</span>
      </h2>
      {total > 0 ? <Rows items={items} others={parents} /> : <Empty>{narrowed ? 'No match.' : empty}</Empty>}
      {hidden > 0 && expandable && <More onClick={onMore}>{`Show more of the other ${count(hidden)}`}</More>}
      {hidden > 0 && !expandable && <Empty>Search or filter to reach the other {count(hidden)}.</Empty>}
    </section>
  );
}
