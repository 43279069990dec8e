// What `normalise.ts` does for items, for the tables around a monitor's incident.
import { mapLeaves, NOW, type Part } from '../../../core/machine/check/index.ts';
import { isMessage } from '../../../core/machine/index.ts';
import type { Signal } from '../../../core/signal/index.ts';
import { dayOf } from '../../../core/time.ts';
import { LADDER, question, type Ladder } from '../../../core/trust/index.ts';
import type { Work } from '../../../core/work/index.ts';
import { plainObservation } from './matters.ts';
import { withContext } from './normalise.ts';

export function normaliseIncident(part: Part): Part {
  const work = part.snapshot.context as Partial<Work>;
  if (!work.monitored) return part;
  const signals = work.monitored.signals.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return withContext(part, { ...work, monitored: { ...work.monitored, signals } });
}

/** Forgets words, counts past 1, which day it is, and all of a question that is over. */
export function normaliseOther(part: Part): Part {
  const { state, context } = part.snapshot;
  if (part.id === LADDER) {
    const { spent, declinedOn } = context as Ladder;
    const day = dayOf(NOW);
    return withContext(part, {
      ...(context as Ladder),
      admitted: [],
      spent: { ...spent, day },
      declinedOn: declinedOn === spent.day ? day : null,
    });
  }
  if (part.id.startsWith('que-'))
    return state === 'answered' || state === 'withdrawn' ? withContext(part, question.initial.context) : part;
  const { tally } = context as Signal;
  const few = { ...tally, count: Math.min(tally.count, 1), firstSeen: NOW, hours: {}, latest: [plainObservation] };
  const outbox = mapLeaves(part.outbox, (leaf, key) => (key === 'excerpt' ? '' : key === 'gapMs' ? null : leaf));
  return { ...withContext(part, { ...(context as Signal), createdAt: NOW, clearedAt: null, tally: few }), outbox };
}

/** An incident's tickets are renumbered in the ladder's line, and in the letters that it has yet to send them. */
export function renumberLadder(part: Part, renumber: (own: Part) => Part): Part {
  const asOwnedBy = <T>(id: string, value: T): T =>
    renumber(withContext({ ...part, id, outbox: [], memories: [] }, value)).snapshot.context as T;
  const context = part.snapshot.context as Ladder;
  return {
    ...withContext(part, { ...context, line: context.line.map((fix) => asOwnedBy(fix.item, fix)) }),
    outbox: part.outbox.map((effect) => (isMessage(effect) ? asOwnedBy(effect.letter.id, effect) : effect)),
  };
}
