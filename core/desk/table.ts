// The desk owns every limit that spans items: slots, the release lane, rate-limited accounts and the daily budget.
// One stream decides, so two items can never both be told yes. A new request from an item replaces its last.
import { defineMachine } from '../machine/index.ts';
import { defaultPolicy } from '../policy.ts';
import { answersFor } from './answers.ts';
import { emptyDesk, events, type Desk, type DeskEvent } from './context.ts';
import { admitNext, admitOnlyRollback, joinLane, leaveLane, recordVerified } from './lane.ts';
import { allotSlots, closeAccount, countTokens, joinLine, leaveSlot, nextLapse, reopenAccounts } from './slots.ts';

const deadline = { at: nextLapse, on: 'tick' } as const;

export const desk = defineMachine({
  name: 'desk',
  initial: 'open',
  context: emptyDesk,
  policy: defaultPolicy,
  events,
  guards: {
    isRollback: {
      test: (_: Desk, event: DeskEvent<'lane-wanted'>) => event.rollback,
      refusal: 'This is not a rollback.',
    },
    anyAccountClosed: {
      test: ({ closed }: Desk, { at }: DeskEvent) => closed.some(({ until }) => until > at),
      refusal: 'No account is limited.',
    },
    anyoneInLine: { test: ({ line }: Desk) => line.length > 0, refusal: 'Nothing is waiting for a slot.' },
  },
  effects: { answer: { letters: (after: Desk, _: DeskEvent, before: Desk) => answersFor(after, before) } },
  states: {
    open: { label: 'Releasing', waitsOn: 'system', deadline },
    held: { label: 'Releases held', waitsOn: 'person', deadline },
  },
  sets: { either: ['open', 'held'] },
  rows: [
    { from: 'either', on: 'slot-wanted', update: [leaveSlot, joinLine, allotSlots], do: ['answer'] },
    { from: 'either', on: 'slot-freed', update: [leaveSlot, allotSlots], do: ['answer'] },
    { from: 'either', on: 'account-limited', update: [closeAccount, allotSlots], do: ['answer'] },
    { from: 'either', on: 'tokens-spent', update: [countTokens, allotSlots], do: ['answer'] },
    { from: 'either', on: 'tick', if: ['anyoneInLine'], update: allotSlots, do: ['answer'] },
    {
      from: 'either',
      on: 'reopen-accounts',
      if: ['anyAccountClosed'],
      update: [reopenAccounts, allotSlots],
      do: ['answer'],
    },

    // A rollback holds every other release until the owner lifts the hold: the next would ship the bad commit again.
    {
      from: 'open',
      on: 'lane-wanted',
      if: ['isRollback'],
      to: 'held',
      update: [leaveLane, joinLane, admitOnlyRollback],
      do: ['answer'],
    },
    { from: 'open', on: 'lane-wanted', update: [leaveLane, joinLane, admitNext], do: ['answer'] },
    { from: 'open', on: 'lane-freed', update: [leaveLane, admitNext], do: ['answer'] },
    { from: 'held', on: 'lane-wanted', update: [leaveLane, joinLane, admitOnlyRollback], do: ['answer'] },
    { from: 'held', on: 'lane-freed', update: [leaveLane, admitOnlyRollback], do: ['answer'] },
    { from: 'held', on: 'lift-hold', to: 'open', update: admitNext, do: ['answer'] },
    { from: 'either', on: 'release-verified', update: recordVerified },
  ],
});
