import { ChevronRight } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { oneLine } from '../../../core/untrusted.ts';
import { useItemPages } from '../api/queries.ts';
import { atom, useAtom } from '../atom.ts';
import { ABSENT, costOf, explanationOf, words } from '../format.ts';
import { ActionButton } from '../item/actions.tsx';
import { itemLink } from '../route.ts';
import { Badge } from '../ui/badge.tsx';
import { Loaded } from '../ui/notice.tsx';
import { Ago } from '../ui/time.tsx';
import { Progress } from './progress.tsx';

/** Kept apart from the rows, so that a family stays open when its parent moves to another group. */
const unfolded = atom<readonly string[]>([]);

function toggle(id: string): void {
  const ids = unfolded.get();
  unfolded.set(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]);
}

/** A child that stands by itself names its parent, if that is among `others`. */
export function Rows({ items, others = [] }: { items: readonly Item[]; others?: readonly Item[] }): ReactNode {
  return (
    <ul className="rows">
      {items.map((item) => (
        <Row key={item.id} item={item} parent={others.find(({ id }) => id === item.parent)?.title} />
      ))}
    </ul>
  );
}

/** One markup serves every view. The style sheet makes it a line, a table row or a card. */
const Row = memo(function Row({ item, parent }: { item: Item; parent: string | undefined }): ReactNode {
  const { id, display, priority, occurredAt } = item;
  const title = oneLine(item.title);
  const open = useAtom(unfolded).includes(id);
  const primary = item.actions.find((action) => action.primary);
  return (
    <li>
      <div className="row" data-item={id} data-attention={display.attention}>
        <span className="priority" data-priority={priority}>
          {priority ?? (item.incident ? `S${item.incident.severity}` : ABSENT)}
        </span>
        <span className="name">
          <a className="title" href={itemLink(id)}>
            {title}
          </a>
          {parent !== undefined && <span className="parent">in {oneLine(parent)}</span>}
          {item.family && (
            <button
              type="button"
              className="fold"
              aria-expanded={open}
              aria-label={`${item.family.children.length} children of ${title}`}
              onClick={() => toggle(id)}
            >
              <ChevronRight />
              {item.family.children.length}
            </button>
          )}
        </span>
        {display.attention && <p className="why">{oneLine(explanationOf(display).slice(0, 400))}</p>}
        <Progress item={item} />
        <Badge {...display} />
        <span className="cell kind">{words(item.kind)}</span>
        <span className="cell type">{item.type ? words(item.type) : ABSENT}</span>
        <span className="cell cost">{item.cost.unpriced < item.cost.attempts ? costOf(item.cost) : ABSENT}</span>
        <span className="cell age">{occurredAt ? oneLine(occurredAt.date) : <Ago at={item.filedAt} />}</span>
        <span className="act">{primary && <ActionButton subject={item} action={primary} />}</span>
      </div>
      {open && <Children parent={id} />}
    </li>
  );
});

function Children({ parent }: { parent: string }): ReactNode {
  const query = useItemPages({ parent });
  return (
    <div className="children">
      <Loaded query={query}>{({ pages }) => <Rows items={pages.flatMap(({ items }) => items).toReversed()} />}</Loaded>
      {query.hasNextPage && <More onClick={query.fetchNextPage} />}
    </div>
  );
}

export function More({ onClick, children = 'Show more' }: { onClick: () => unknown; children?: string }): ReactNode {
  return (
    <button type="button" className="more" onClick={() => void onClick()}>
      {children}
    </button>
  );
}
