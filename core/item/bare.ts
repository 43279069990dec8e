// What a view says where its table has nothing to say: every absent fact is null or empty, never made up.
import type { Display, Item } from './item.ts';

export const quietDisplay = {
  goal: 'open',
  job: 'none',
  deployment: 'none',
  lastOutcome: null,
  waitingOn: null,
  attention: false,
  tone: 'neutral',
  place: null,
  since: null,
  until: null,
} satisfies Partial<Display>;

export const bareItem = {
  reason: null,
  type: null,
  priority: null,
  selection: null,
  occurredAt: null,
  resolution: null,
  gaps: [],
  paused: false,
  archived: false,
  attempts: [],
  reviewedCommit: null,
  deployedCommit: null,
  evidence: { reviewed: null, landed: null, live: null },
  cost: { usd: 0, tokens: 0, attempts: 0, unpriced: 0 },
  parent: null,
  children: [],
  family: null,
  links: [],
} satisfies Partial<Item>;
