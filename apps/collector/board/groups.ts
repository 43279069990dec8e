// How the board sorts open work into groups. It reads an item's `display`, and never its state.
import type { Display, Item } from '../../../core/item/index.ts';

export type Facets = Record<'kind' | 'priority' | 'type', readonly string[]>;

export interface Group {
  readonly id: string;
  readonly label: string;
  /** What to say when it has nothing. Null leaves it out then. */
  readonly empty: string | null;
  readonly total: number;
  readonly items: readonly Item[];
  /** Whether asking for more would give more. */
  readonly expandable: boolean;
}

export interface Board {
  readonly groups: readonly Group[];
  readonly facets: Facets;
}

const needs = [
  { id: 'attention', label: 'Needs you', empty: 'Nothing needs you.' },
  { id: 'running', label: 'Running', empty: 'Nothing is running.' },
  { id: 'waiting', label: 'Waiting', empty: null },
  { id: 'ready', label: 'Ready', empty: null },
  { id: 'record', label: 'On record', empty: null },
] as const;

type Need = (typeof needs)[number]['id'];

/** All that it takes to place an item, so that only those on show are read whole. */
export interface Card extends Pick<Item, 'id' | 'kind' | 'priority' | 'type' | 'parent'> {
  readonly need: Need;
  readonly stage: Display['stage'];
  /** Lower goes first. */
  readonly urgency: number;
  readonly turn: number;
}

function needOf({ display, actions }: Item): Need {
  if (display.attention) return 'attention';
  if (display.job === 'running') return 'running';
  if (display.stage !== 'backlog' || display.waitingOn !== 'person') return 'waiting';
  return actions.some(({ primary }) => primary) ? 'ready' : 'record';
}

export function cardOf(item: Item): Card {
  const { id, kind, priority, type, parent, filedAt, display } = item;
  const need = needOf(item);
  const urgency = needs.findIndex((other) => other.id === need) * 10 + Number(priority?.slice(1) ?? 9);
  // What waits is served oldest first. Elsewhere the newest matters most.
  return {
    id,
    kind,
    priority,
    type,
    parent,
    need,
    stage: display.stage,
    urgency,
    turn: need === 'waiting' ? filedAt : -filedAt,
  };
}

export const byUrgency = (a: Card, b: Card): number => a.urgency - b.urgency || a.turn - b.turn;

const columns = Object.entries({
  attention: 'Needs you',
  backlog: 'Backlog',
  queued: 'Queued',
  working: 'Working',
  review: 'Review',
  release: 'Release',
}).map(([id, label]) => ({ id, label, empty: 'Nothing here.' }));

export const groupings = {
  need: { groups: needs, of: ({ need }: Card): string => need },
  stage: { groups: columns, of: ({ stage }: Card): string => stage },
  urgency: {
    groups: [{ id: 'open', label: 'Open, most urgent first', empty: 'Nothing is open.' }],
    of: (): string => 'open',
  },
};

export type Grouping = keyof typeof groupings;
