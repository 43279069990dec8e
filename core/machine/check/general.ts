// The rules that make sense for any table.
import { actions, deadlineOf } from '../step.ts';
import { isTerminal } from '../table.ts';
import type { Rule } from './rule.ts';

const offeredIsAccepted: Rule = {
  name: 'offered-is-accepted',
  always({ machine, before, event, refusal }) {
    const { events, guards } = machine.table;
    const badInput = refusal !== null && guards?.[refusal.refusal]?.readsInput;
    if (events[event.type]?.label === undefined || badInput) return null;
    const offered = actions(machine, before, event).includes(event.type);
    if (refusal) return offered && `"${event.type}" was offered, and then refused: ${refusal.message}`;
    return !offered && `"${event.type}" was accepted, although it was not offered.`;
  },
};

const noDeadEnd: Rule = {
  name: 'no-dead-end',
  atRest({ machine, snapshot, at, policy }) {
    if (isTerminal(machine.table.states[snapshot.state]!) || deadlineOf(machine, snapshot)) return null;
    const place = machine.places[snapshot.state]!;
    const listens = place.live.some((cell) => !place.actions.includes(cell));
    const offers = (actor: string): boolean => {
      const stamp = { actor, at, policy };
      return actions(machine, snapshot, stamp).length > 0;
    };
    const stuck = !listens && !place.actions.some(({ by }) => by.some(offers));
    return stuck && `"${snapshot.state}" is open, but has no deadline, no action on offer and no other event.`;
  },
};

export const generalRules: readonly Rule[] = [offeredIsAccepted, noDeadEnd];
