import type { Display } from '../../item/index.ts';
import type { Work } from '../context.ts';
import { reasonLabels, type Reason } from '../ways-out.ts';
import { cueFor, type Child } from './children.ts';

const statuses = [
  'waiting',
  'runnable',
  'queued',
  'executing',
  'blocked',
  'waiting-on-person',
  'done',
  'cancelled',
] as const;
type Status = (typeof statuses)[number];

const tones: Partial<Record<Status, Display['tone']>> = {
  executing: 'active',
  blocked: 'bad',
  'waiting-on-person': 'waiting',
  done: 'good',
};

export interface Progress {
  readonly counts: Record<Status, number>;
  readonly children: {
    id: string;
    title: string;
    after: string[];
    status: Status;
    tone: Display['tone'];
    cause: string | null;
  }[];
}

/** How a parent's children stand as jobs, which is another matter than whether its goal is met. */
export function progressOf({ children: all }: Work): Progress {
  const children = all.map((child) => ({
    id: child.id,
    title: child.title,
    after: [...child.after],
    status: statusOf(child, all),
    tone: tones[statusOf(child, all)] ?? 'neutral',
    cause: child.cause && reasonLabels[child.cause as Reason],
  }));
  const count = (wanted: Status): [Status, number] => [
    wanted,
    children.filter(({ status }) => status === wanted).length,
  ];
  return { counts: Object.fromEntries(statuses.map(count)) as Progress['counts'], children };
}

function statusOf(child: Child, siblings: readonly Child[]): Status {
  if (child.status === 'paused') return 'runnable';
  if (child.status !== 'unstarted') return child.status;
  return cueFor(child, siblings) === 'go' ? 'runnable' : 'waiting';
}
