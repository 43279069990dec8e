import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { oneLine } from '../../../core/untrusted.ts';
import { useItem } from '../api/queries.ts';
import { words } from '../format.ts';
import { itemLink, pageLink, useRoute } from '../route.ts';
import { Loaded } from '../ui/notice.tsx';
import { Untrusted } from '../ui/untrusted.tsx';
import { Actions } from './actions.tsx';
import { Properties } from './properties.tsx';
import { Explanation, Findings } from './standing.tsx';
import { tabs } from './tabs.ts';

export function ItemPage(): ReactNode {
  const [id = '', tab = ''] = useRoute().rest;
  const query = useItem(id);
  return (
    <>
      <nav className="bar crumbs" aria-label="Breadcrumb">
        <a href={pageLink('')}>Now</a>
        <ChevronRight />
        <span>{query.data && words(query.data.kind)}</span>
        <code>{id}</code>
      </nav>
      <Loaded query={query}>{(item) => <Detail item={item} tab={tab} />}</Loaded>
    </>
  );
}

function Detail({ item, tab }: { item: Item; tab: string }): ReactNode {
  const offered = tabs.filter(({ id, shows }) => id === tab || (shows?.(item) ?? true));
  const current = offered.find(({ id }) => id === tab) ?? tabs[0];
  return (
    <div className="detail" data-tab={current.id}>
      <title>{`${oneLine(item.title)} · Pawl`}</title>
      <article>
        <h1>{oneLine(item.title)}</h1>
        <section className="standing" data-tone={item.display.tone} aria-label="Status">
          <Explanation item={item} />
          <Findings
            findings={item.detail?.findings.filter((finding) => !item.display.explanation.includes(finding)) ?? []}
          />
          {item.detail?.untrusted && <Untrusted text={item.detail.untrusted} />}
          <Actions item={item} />
        </section>
        <nav className="tabs" aria-label="Sections">
          {offered.map(({ id, label, count }) => (
            <a key={id} href={itemLink(item.id, id)} aria-current={id === current.id ? 'page' : undefined}>
              {label}
              {Boolean(count?.(item)) && <span className="total">{count?.(item)}</span>}
            </a>
          ))}
        </nav>
        <current.View item={item} />
      </article>
      <Properties item={item} />
    </div>
  );
}
