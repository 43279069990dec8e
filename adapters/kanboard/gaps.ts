// What the work table makes of a record that is not whole. A gap keeps an item from dispatching until it is repaired.
import type { Stream } from '../../core/engine/store.ts';
import { step } from '../../core/machine/index.ts';
import { defaultPolicy } from '../../core/policy.ts';
import { filingOf, type Gap, listWork, work, type WorkEvent, type WorkInput } from '../../core/work/index.ts';
import { cardOf, fieldsOf, hasCard, type WorkStream } from './card.ts';
import type { CardFormat, Listed, Remains } from './format.ts';
import { HISTORY, RECORD } from './recover.ts';

const blank = (id: string, revision: number): WorkStream => ({
  id,
  machine: work.name,
  revision,
  snapshot: work.initial,
});

const fields = ['version', 'keptIn', ...Object.keys(fieldsOf(blank('', 0)))];

export const isKanboardGap = ({ name }: Gap): boolean => name === RECORD || name === HISTORY || fields.includes(name);

export const isLost = ({ snapshot }: WorkStream): boolean => snapshot.context.gaps.some(({ name }) => name === RECORD);

export function gapOf(name: string): Gap {
  const words = name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return { name, detail: `In Kanboard, its "${words}" is missing or altered. \`pawl kanboard repair\` restores it.` };
}

/** The fields of an item whose record is lost are all that is left of it, so none is overwritten. */
export const withheld = (stream: WorkStream): readonly string[] =>
  isLost(stream) ? fields : stream.snapshot.context.gaps.map(({ name }) => name);

/** Even a record that is only being read changes by no other way than a row. */
function apply(stream: WorkStream, input: WorkInput, at: number): Listed {
  const outcome = step(work, stream.snapshot, { ...input, actor: 'system', at, policy: defaultPolicy } as WorkEvent);
  if (!outcome.ok) throw new Error(`The record of ${stream.id} cannot be read: ${outcome.message}`);
  return { stream: { ...stream, snapshot: outcome.snapshot }, listing: listWork(outcome.snapshot) };
}

function withGaps(found: Listed, names: readonly string[]): Listed {
  const stream = found.stream as WorkStream;
  const { filing, gaps } = stream.snapshot.context;
  if (isLost(stream) || (names.length === 0 && !gaps.some(isKanboardGap))) return found;
  const others = gaps.filter((gap) => !isKanboardGap(gap));
  return apply(stream, { type: 'amend', filing, gaps: [...others, ...names.map(gapOf)] }, 0);
}

/** The first event, if it is left, holds the filing. How far the work had got is not guessed. */
function salvage({ id, revision, first, title, description, createdAt, field }: Remains): Listed {
  const event = first?.event as WorkEvent | undefined;
  const detail = `Its record in Kanboard cannot be read. The state last noted there is ${field('state') ?? 'gone too'}.`;
  const gaps = [{ name: RECORD, detail }];
  if (event?.type === 'import') return apply(blank(id, revision), { ...event, gaps }, event.at);

  const source = { kind: 'unknown', ref: null, details: {} };
  const filing = event && 'filing' in event ? event.filing : filingOf({ kind: 'incident', title, description, source });
  return apply(blank(id, revision), { type: 'file', id, filing, gaps, idea: false }, event?.at ?? createdAt);
}

export const workFormat: CardFormat = {
  cardOf: (stream: Stream) => (hasCard(stream) ? cardOf(stream) : null),
  gapsOf: (stream) => withheld(stream as WorkStream),
  withGaps,
  salvage,
};
