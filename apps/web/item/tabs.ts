import type { ComponentType } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { Attempts } from './attempts.tsx';
import { Changes } from './changes.tsx';
import { Conversation } from './conversation.tsx';
import { Evidence } from './evidence.tsx';
import { Overview } from './overview.tsx';

export interface Tab {
  /** The last segment of its address. */
  readonly id: string;
  readonly label: string;
  readonly View: ComponentType<{ item: Item }>;
  count?(item: Item): number | undefined;
  /** Left out, every item has the tab. */
  shows?(item: Item): boolean;
}

/** An item that has no `detail`, such as a signal, is not work that agents do. */
const isWork = ({ detail }: Item): boolean => detail !== undefined;
/** Research only reads. */
const builds = (item: Item): boolean => isWork(item) && item.kind !== 'research';

export const tabs: readonly [Tab, ...Tab[]] = [
  { id: '', label: 'Overview', View: Overview },
  {
    id: 'attempts',
    label: 'Attempts',
    View: Attempts,
    count: ({ attempts }) => attempts.length,
    shows: (item) => isWork(item) || item.attempts.length > 0,
  },
  { id: 'evidence', label: 'Evidence', View: Evidence, shows: builds },
  {
    id: 'conversation',
    label: 'Conversation',
    View: Conversation,
    count: ({ detail }) => detail?.conversation.length,
    shows: isWork,
  },
  { id: 'changes', label: 'Changes', View: Changes, shows: builds },
];
