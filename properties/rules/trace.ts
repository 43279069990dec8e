// Plain readings of a step, which the rules share.
import type { Order, Report } from '../../core/attempt/index.ts';
import { DESK, type Desk } from '../../core/desk/index.ts';
import type { Standing, Step } from '../../core/machine/check/index.ts';
import { actions, isMessage, type Input } from '../../core/machine/index.ts';
import type { WorkEvent, WorkSnapshot } from '../../core/work/index.ts';
import type { ReleaseOrders } from '../../core/work/release.ts';

export type WorkStep = Step<WorkSnapshot, WorkEvent>;
export type WorkStanding = Standing<WorkSnapshot>;

type Orders = ReleaseOrders & {
  propose: { commit: string };
  launch: Order;
  discard: object;
  tidy: object;
  listen: object;
  sign: object;
  authenticate: object;
};

/** What the step ordered under this name, if it did. */
export function ordered<T extends keyof Orders>({ effects }: Step, type: T): Orders[T] | undefined {
  const effect = effects.find((candidate) => candidate.type === type);
  return effect && !isMessage(effect) ? (effect.data as Orders[T]) : undefined;
}

/** The event of the letter that the step sent under this name, if it did. */
export function sent<Event extends Input>({ effects }: Step, type: Event['type']): Event | undefined {
  return effects.filter(isMessage).find(({ letter }) => letter.event.type === type)?.letter.event as Event | undefined;
}

/** The commit that the step launched a deploy of. */
export function deployed(step: Step): string | undefined {
  const order = ordered(step, 'launch');
  return order?.role === 'deploy' ? (order.change?.commit ?? 'nothing') : undefined;
}

export const isReport = (event: WorkEvent): event is Extract<WorkEvent, Report> => 'durationMs' in event;

export const byPerson = ({ actor }: WorkEvent): boolean => actor === 'owner' || actor === 'board';

/** Whether the owner's last word on the item's release was to roll back. */
export function rollingBack(was: boolean, { event }: WorkStep): boolean {
  if (event.type === 'rollback') return event.actor === 'owner';
  return (
    was && !['retry-deploy', 'force-deploy', 'repair', 'revise', 'replan', 'reroute', 'submit'].includes(event.type)
  );
}

export const offered = ({ machine, snapshot, at, policy }: Standing): string[] =>
  actions(machine, snapshot, { actor: 'owner', at, policy } as never);

export const itemsAmong = (all: readonly Standing[]): WorkStanding[] =>
  all.filter(({ machine }) => machine.name === 'work') as WorkStanding[];

export const deskAmong = (all: readonly Standing[]): Desk | undefined =>
  all.find(({ id }) => id === DESK)?.snapshot.context as Desk | undefined;

export const same = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);
