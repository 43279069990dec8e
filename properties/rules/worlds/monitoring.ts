// A project whose incidents come from monitors: signals, the ladder and questions, around the work table and the desk.
import { DESK } from '../../../core/desk/index.ts';
import { NOW, type Happening, type Proposal, type Standing, type World } from '../../../core/machine/check/index.ts';
import { liveness, signal, type Liveness, type Signal } from '../../../core/signal/index.ts';
import { MINUTE_MS } from '../../../core/time.ts';
import { ladder, LADDER, question, type Ladder, type Question } from '../../../core/trust/index.ts';
import type { Work } from '../../../core/work/index.ts';
import type { Listen } from '../../../core/work/monitored/effects.ts';
import {
  defaultAtRungOne,
  listenings,
  toIncident,
  toLadder,
  toQuestion,
  toSignal,
  type Matter,
  type Option,
} from './matters.ts';
import { normaliseIncident, normaliseOther, renumberLadder } from './normalise-monitored.ts';
import { project, type Project } from './project.ts';
import type { Outside } from './releases.ts';

export interface Monitoring extends Project {
  readonly matters: readonly Matter[] | 'all';
  readonly signals?: readonly string[];
  /** How many each incident may put. */
  readonly questions?: number;
}

/** These stand in for the actions that a project tries with no input. */
const replaced = ['ask', 'ask-remedy', 'decide', 'remediate', 'correct', 'dispatch'].map(
  (type) => `owner sends ${type}`,
);

export function monitoring(given: Monitoring): World<Outside> {
  const { matters, signals = ['sig-a'], items = ['inc-a-1'], questions = 0, except = [] } = given;
  const base = project({ ...given, items, except: [...except, ...replaced] });
  const askers = [...items.map((id) => [id.replace(/^inc-/, ''), questions] as const), ['allowance', 1] as const];
  const asked = askers.flatMap(([asker, most]) => Array.from({ length: most }, (_, n) => `que-${asker}-${n + 1}`));
  const isBase = (id: string): boolean => id in base.streams;

  const chosen = (id: string, options: readonly Option[]): Happening[] =>
    options
      .filter(([matter]) => matter === 'always' || matters === 'all' || matters.includes(matter))
      .filter(([, says]) => !except.includes(says) && !except.includes(`${id}: ${says}`))
      .map(([, says, actor, type, input]) => ({ says, event: { ...input, type, actor } }));

  function events(stream: Standing): readonly Happening[] {
    const {
      id,
      machine,
      snapshot: { state, context },
    } = stream;
    if (machine.name === 'signal') return chosen(id, toSignal(id, context as Signal, items));
    if (machine.name === 'question') return chosen(id, [...toQuestion, ...defaultAtRungOne(context as Question)]);
    if (machine.name === 'ladder') return chosen(id, toLadder);
    if (id === DESK) return base.events!(stream);
    // An item that is not named after a signal is the owner's own filing.
    if (state === 'unfiled') return id.startsWith('inc-') ? [] : base.events!(stream);
    return [...base.events!(stream), ...chosen(id, toIncident(context as Work))];
  }

  function within(stream: Standing): boolean {
    const {
      id,
      machine,
      snapshot: { context },
    } = stream;
    if (machine.name === 'signal') return items.includes((context as Signal).incident ?? items[0]!);
    if (machine.name === 'ladder') return (context as Ladder).questions <= 1;
    if (machine.name === 'question' || id === DESK) return true;
    return ((context as Work).monitored?.questions ?? 0) <= questions && base.within!(stream);
  }

  const { plan, apply } = base.renumber!;
  return {
    ...base,
    bounds: `${base.bounds}; signals: ${signals.length}; questions an incident: ${questions}; matters: ${[matters].flat().join(', ')}`,
    streams: {
      ...Object.fromEntries([...signals.map((id) => [id, signal]), ...asked.map((id) => [id, question])]),
      [LADDER]: ladder,
      ...base.streams,
    },
    events,
    happenings: (stream, outside) => (isBase(stream.id) ? base.happenings!(stream, outside) : []),
    answers: {
      ...base.answers,
      listen: ({ data }) =>
        listenings((data as Listen).ticket).map(([says, event]) => ({ says, event: event as Proposal })),
      remediate: () => [
        { says: 'its command ends', event: { type: 'remedied', actor: 'system', ok: true, detail: '' } },
      ],
    },
    normalise: (part) => (isBase(part.id) ? normaliseIncident(base.normalise!(part)) : normaliseOther(part)),
    renumber: {
      plan: (part) => (isBase(part.id) ? plan(part) : undefined),
      apply: (part, tickets) =>
        part.id === LADDER ? renumberLadder(part, (own) => apply(own, tickets)) : apply(part, tickets),
    },
    within,
    ended: (stream) =>
      isBase(stream.id)
        ? base.ended!(stream)
        : !['open', 'remediating'].includes(stream.snapshot.state) || stream.machine.name !== 'question',
    describe: (stream) =>
      isBase(stream.id) ? describeIncident(stream, base.describe!(stream)) : stream.snapshot.state,
  };
}

function describeIncident({ snapshot: { state, context } }: Standing, plain: string): string {
  const { admission, watch, question: asked } = (context as Partial<Work>).monitored ?? {};
  return [plain, admission?.why, asked, state === 'verifying' && watch && 'watching'].filter(Boolean).join(' ');
}

const beat = { type: 'beat', actor: 'monitor', withinMs: MINUTE_MS };
const spansOf = ({ snapshot }: Standing): Liveness['spans'] => (snapshot.context as Liveness).spans;

export const oneMonitor: World = {
  name: 'a monitor alive and silent',
  bounds: 'stretches of life: 3',
  streams: { m: liveness },
  events: () => [
    { says: 'it beats', event: beat },
    { says: 'it beats, too late', event: { ...beat, at: NOW + MINUTE_MS } },
    { says: 'it is called silent too soon', event: { type: 'missed', actor: 'clock' } },
  ],
  within: (stream) => spansOf(stream).length <= 3,
  describe: (stream) => `${stream.snapshot.state} ${spansOf(stream).length}`,
};
