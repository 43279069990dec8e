import type { EventOf } from '../machine/index.ts';
import type { Policy } from '../policy.ts';
import { requests, type Wait } from './protocol.ts';

interface Request {
  /** The table that asked, and that gets the answer. */
  readonly machine: string;
  readonly item: string;
  readonly ticket: number;
}

export interface SlotRequest extends Request {
  readonly rank: number;
  readonly metered: boolean;
  readonly urgent: boolean;
  readonly account: string | null;
  /** What the item was last told, while it is in line. */
  readonly wait: Wait | null;
}

export interface LaneRequest extends Request {
  readonly rollback: boolean;
  /** The item has been told that releases are held. */
  readonly held: boolean;
}

export interface Desk {
  readonly seated: readonly SlotRequest[];
  readonly line: readonly SlotRequest[];
  readonly lane: LaneRequest | null;
  readonly laneLine: readonly LaneRequest[];
  readonly closed: readonly { readonly account: string; readonly until: number }[];
  /** What agents have used on one UTC day, counted from the epoch. */
  readonly spent: { readonly day: number; readonly attempts: number; readonly tokens: number };
  /** The last commit that production reported, healthy. */
  readonly lastVerified: string | null;
}

export const emptyDesk: Desk = {
  seated: [],
  line: [],
  lane: null,
  laneLine: [],
  closed: [],
  spent: { day: 0, attempts: 0, tokens: 0 },
  lastVerified: null,
};

export const events = {
  ...requests,
  'reopen-accounts': { by: ['owner'], label: 'Reopen limited accounts' },
  /** A limit may have lapsed, or the policy changed. */
  tick: { by: ['clock', 'system'] },
};

export type DeskEvent<T extends keyof typeof events = keyof typeof events> = EventOf<typeof events, Policy, T>;
