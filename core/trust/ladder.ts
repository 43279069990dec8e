// The ladder holds the rung of each class, and admits each new fix of a monitor's incident. Only the owner promotes.
import { defineMachine } from '../machine/index.ts';
import { defaultPolicy, type Policy } from '../policy.ts';
import { DAY_MS } from '../time.ts';
import * as allowance from './allowance.ts';
import type { Ladder, LadderEvent } from './allowance.ts';
import { classes, classNames, type Rung, type Rungs, type TrustClass } from './rungs.ts';

/** The policy with the owner's promotions and corrections applied. It is this that every event carries. */
export function withLadder(policy: Policy, ladder: Ladder): Policy {
  const trust = Object.fromEntries(classNames.map((name) => [name, rungIn(ladder, name, policy)])) as Rungs;
  return { ...policy, trust };
}

function rungIn({ moves }: Ladder, name: TrustClass, { configuredTrust }: Policy): Rung {
  const move = moves[name];
  return move?.over === configuredTrust[name] ? move.rung : configuredTrust[name];
}

type Move = LadderEvent<'promote' | 'correct'>;

const moved = (ladder: Ladder, event: Move, rung: number): Ladder => ({
  ...ladder,
  moves: { ...ladder.moves, [event.class]: { rung, over: event.policy.configuredTrust[event.class] } },
});
const promote = (ladder: Ladder, event: Move): Ladder =>
  moved(ladder, event, rungIn(ladder, event.class, event.policy) + 1);
const correct = (ladder: Ladder, event: Move): Ladder => moved(ladder, event, 1);

const standingMoves = ({ moves }: Ladder, { policy }: LadderEvent): Ladder['moves'] =>
  Object.fromEntries(
    Object.entries(moves).filter(([name, { over }]) => over === policy.configuredTrust[name as TrustClass]),
  );

/** Or else a promotion would come back if the config did. */
const forgetOverruled = (ladder: Ladder, event: LadderEvent): Ladder => ({
  ...ladder,
  moves: standingMoves(ladder, event),
});

const tomorrow = ({ line, spent }: Ladder): number | null => (line.length > 0 ? (spent.day + 1) * DAY_MS : null);

const { leaveLine, joinLine, admitWithinAllowance, admitAll, admitNone, decline } = allowance;

export const ladder = defineMachine({
  name: 'ladder',
  initial: 'open',
  context: allowance.emptyLadder,
  policy: defaultPolicy,
  events: allowance.events,
  guards: {
    belowCeiling: {
      test: (context: Ladder, event: Move) => rungIn(context, event.class, event.policy) < classes[event.class].ceiling,
      refusal: 'That class is at its ceiling.',
      readsInput: true,
    },
    itsQuestion: {
      test: (context: Ladder, { question }: LadderEvent<'answered'>) => context.question === question,
      refusal: 'That question has been withdrawn.',
    },
    agreed: {
      test: (_: Ladder, { choice }: LadderEvent<'answered'>) => choice === 'yes',
      refusal: 'The owner said no.',
    },
    anyOverruled: {
      test: (context: Ladder, event: LadderEvent) =>
        Object.keys(standingMoves(context, event)).length < Object.keys(context.moves).length,
      refusal: 'The config has overruled no promotion or correction.',
    },
    anyoneInLine: { test: ({ line }: Ladder) => line.length > 0, refusal: 'No fix is waiting.' },
  },
  effects: { announce: { letters: allowance.announce } },
  states: {
    open: { label: 'Fixes allowed', waitsOn: 'system', deadline: { at: tomorrow, on: 'tick' } },
    held: { label: 'New fixes held', waitsOn: 'person' },
  },
  sets: { either: ['open', 'held'] },
  rows: [
    { from: 'either', on: 'promote', if: ['belowCeiling'], update: promote },
    { from: 'either', on: 'correct', update: correct },

    { from: 'open', on: 'fix-wanted', update: [leaveLine, joinLine, admitWithinAllowance], do: ['announce'] },
    { from: 'open', on: 'fix-withdrawn', update: [leaveLine, admitWithinAllowance], do: ['announce'] },
    {
      from: 'open',
      on: 'tick',
      if: ['anyoneInLine'],
      update: [forgetOverruled, admitWithinAllowance],
      do: ['announce'],
    },
    { from: 'either', on: 'tick', if: ['anyOverruled'], update: forgetOverruled },
    { from: 'open', on: 'answered', if: ['itsQuestion', 'agreed'], update: admitAll, do: ['announce'] },
    { from: 'open', on: 'answered', if: ['itsQuestion'], update: [decline, admitWithinAllowance], do: ['announce'] },

    { from: 'open', on: 'hold-fixes', to: 'held', update: admitNone, do: ['announce'] },
    { from: 'held', on: 'fix-wanted', update: [leaveLine, joinLine, admitNone], do: ['announce'] },
    { from: 'held', on: 'fix-withdrawn', update: leaveLine },
    { from: 'held', on: 'allow-fixes', to: 'open', update: admitWithinAllowance, do: ['announce'] },
  ],
});
