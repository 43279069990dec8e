import { Activity, ChartNoAxesColumn, Columns3, Inbox, List, ListChecks, type LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import { ItemPage } from './item/page.tsx';
import { MeasuresPage } from './measures.tsx';
import { MonitorsPage } from './monitors/page.tsx';
import { PlansPage } from './runs/page.tsx';
import { ColumnsPage, InboxPage, ListPage } from './work/pages.tsx';

export interface PageEntry {
  /** The first segment of its address. */
  readonly id: string;
  readonly View: ComponentType;
  /** Left out for a page that is only linked to. */
  readonly nav?: { readonly label: string; readonly Icon: LucideIcon; readonly wideOnly?: true };
}

/** In the order of the navigation. The first is the home page. */
export const pages: readonly [PageEntry, ...PageEntry[]] = [
  { id: '', View: InboxPage, nav: { label: 'Now', Icon: Inbox } },
  { id: 'columns', View: ColumnsPage, nav: { label: 'Columns', Icon: Columns3, wideOnly: true } },
  { id: 'list', View: ListPage, nav: { label: 'List', Icon: List } },
  { id: 'monitors', View: MonitorsPage, nav: { label: 'Monitors', Icon: Activity } },
  { id: 'plans', View: PlansPage, nav: { label: 'Runs', Icon: ListChecks } },
  { id: 'measures', View: MeasuresPage, nav: { label: 'Measures', Icon: ChartNoAxesColumn } },
  { id: 'item', View: ItemPage },
];
