// The ladder's memory, and the limit on new fixes that it owns: the owner's hold, and so many a day.
import * as z from 'zod';
import type { EventOf, InputOf, Letter } from '../machine/index.ts';
import type { Policy } from '../policy.ts';
import { dayOf } from '../time.ts';
import { answered, LADDER, toLadderEvents, toQuestion, trustClass, type admissions } from './protocol.ts';
import type { Rung, TrustClass } from './rungs.ts';

interface Fix {
  readonly item: string;
  readonly ticket: number;
  readonly severity: number;
  /** What the incident was last told. */
  readonly why: 'held' | 'allowance' | null;
}

export interface Ladder {
  /** Promotions and corrections, each with the configured rung that it overrode. A later edit of the config wins. */
  readonly moves: { readonly [C in TrustClass]?: { readonly rung: Rung; readonly over: Rung } };
  /** Most severe first. */
  readonly line: readonly Fix[];
  /** Those that the last event let through. */
  readonly admitted: readonly Fix[];
  readonly spent: { readonly day: number; readonly fixes: number };
  /** The one question into which every fix past the allowance rolls. */
  readonly question: string | null;
  readonly questions: number;
  /** The day on which the owner said no to more. */
  readonly declinedOn: number | null;
}

export const emptyLadder: Ladder = {
  moves: {},
  line: [],
  admitted: [],
  spent: { day: 0, fixes: 0 },
  question: null,
  questions: 0,
  declinedOn: null,
};

export const events = {
  ...toLadderEvents,
  ...answered,
  promote: { by: ['owner'], label: 'Promote', schema: z.object({ class: trustClass }) },
  'hold-fixes': { by: ['owner'], label: 'Hold new fixes' },
  'allow-fixes': { by: ['owner'], label: 'Allow new fixes' },
  tick: { by: ['clock', 'system'] },
};

export type LadderEvent<T extends keyof typeof events = keyof typeof events> = EventOf<typeof events, Policy, T>;

export const leaveLine = (ladder: Ladder, { item }: { item: string }): Ladder => ({
  ...ladder,
  line: ladder.line.filter((fix) => fix.item !== item),
});

export function joinLine(ladder: Ladder, { item, ticket, severity }: LadderEvent<'fix-wanted'>): Ladder {
  const place = ladder.line.findLastIndex((ahead) => ahead.severity >= severity) + 1;
  return { ...ladder, line: ladder.line.toSpliced(place, 0, { item, ticket, severity, why: null }) };
}

export const admitNone = (ladder: Ladder, { at }: LadderEvent): Ladder => admit(ladder, 0, 'held', at);

export const admitAll = (ladder: Ladder, { at }: LadderEvent): Ladder => admit(ladder, Infinity, 'allowance', at);

export const admitWithinAllowance = (ladder: Ladder, { at, policy }: LadderEvent): Ladder =>
  admit(ladder, policy.fixes.perDay - spentOn(ladder, at).fixes, 'allowance', at);

export const decline = (ladder: Ladder, { at }: LadderEvent): Ladder => ({ ...ladder, declinedOn: dayOf(at) });

function spentOn({ spent }: Ladder, at: number): Ladder['spent'] {
  return dayOf(at) > spent.day ? { day: dayOf(at), fixes: 0 } : spent;
}

function admit(ladder: Ladder, room: number, why: 'held' | 'allowance', at: number): Ladder {
  const admitted = ladder.line.slice(0, Math.max(room, 0));
  const line = ladder.line.slice(admitted.length).map((fix) => (fix.why === why ? fix : { ...fix, why }));
  const { day, fixes } = spentOn(ladder, at);

  const asks = why === 'allowance' && line.length > 0 && ladder.declinedOn !== day;
  const questions = ladder.questions + (asks && ladder.question === null ? 1 : 0);
  const question = asks ? `que-allowance-${questions}` : null;
  return { ...ladder, line, admitted, spent: { day, fixes: fixes + admitted.length }, question, questions };
}

export function announce(ladder: Ladder, { policy }: LadderEvent, before: Ladder): Letter[] {
  const known = new Set(before.line);
  const tell = ({ item }: Fix, event: InputOf<typeof admissions>): Letter => ({ machine: 'work', id: item, event });
  return [
    ...ladder.admitted.map((fix) => tell(fix, { type: 'fix-admitted', ticket: fix.ticket })),
    ...ladder.line
      .filter((fix) => !known.has(fix))
      .map((fix) => tell(fix, { type: 'fix-deferred', ticket: fix.ticket, why: fix.why! })),
    ...(before.question !== null && before.question !== ladder.question
      ? toQuestion(before.question, { type: 'withdraw' })
      : []),
    ...(ladder.question !== null && before.question !== ladder.question ? askForMore(ladder.question, policy) : []),
  ];
}

function askForMore(id: string, { fixes }: Policy): Letter[] {
  const title = 'Start the fixes that are past the daily allowance?';
  const text = `The allowance is ${fixes.perDay} a day. Yes starts every fix that is waiting; no leaves them for tomorrow.`;
  return toQuestion(id, {
    type: 'put',
    decided: false,
    asking: {
      id,
      about: 'allowance',
      asker: LADDER,
      scope: null,
      title,
      text,
      by: 'ladder',
      remedy: null,
      fallback: null,
    },
  });
}
