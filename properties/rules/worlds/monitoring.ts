// A project whose incidents come from monitors: signals, the ladder and questions, around the work table and the desk.
import { DESK } from '../../../core/desk/index.ts';
import {
  mapLeaves,
  NOW,
  type Happening,
  type Part,
  type Proposal,
  type Standing,
  type World,
} from '../../../core/machine/check/index.ts';
import { isMessage } from '../../../core/machine/index.ts';
import { defaultPolicy, type Policy } from '../../../core/policy.ts';
import { liveness, signal, type Liveness, type Observation, type Signal } from '../../../core/signal/index.ts';
import { DAY_MS, dayOf, HOUR_MS, MINUTE_MS } from '../../../core/time.ts';
import { ladder, LADDER, question, type Ladder, type Question } from '../../../core/trust/index.ts';
import type { Work } from '../../../core/work/index.ts';
import type { Listen } from '../../../core/work/monitored/effects.ts';
import { project, type Project } from './project.ts';
import type { Outside } from './releases.ts';

export type Matter =
  | 'triage' // ignoring, thresholds, alerts that last
  | 'joining'
  | 'asking' // questions and their answers
  | 'deciding' // decisions without a question, and corrections
  | 'growing' // a signal becomes sev:high
  | 'remedies'
  | 'watching' // what happens after a fix
  | 'holding' // the owner's hold on new fixes
  | 'promoting'
  | 'overreach'; // what ought to be refused

export interface Monitoring extends Project {
  readonly matters: readonly Matter[] | 'all';
  readonly signals?: readonly string[];
  /** How many each incident may put. */
  readonly questions?: number;
}

export const plainObservation: Observation = {
  happenedAt: NOW,
  level: '',
  severity: 2,
  name: '',
  message: '',
  release: null,
  user: null,
  frames: [],
  component: null,
  tally: null,
  probe: null,
};

/** After every fix, and too far off for the explorer to turn the clock back from. */
const LATER = NOW + 10_000 * DAY_MS;

type Option = readonly [matter: Matter | 'always', says: string, actor: string, type: string, input?: object];

function toSignal(id: string, { tally, incident }: Signal, incidents: readonly string[]): Option[] {
  const observed = (matter: Option[0], says: string, seen: Partial<Observation>, more = {}): Option => {
    const facts = { id, monitor: '', fingerprint: '', escape: null, threshold: null };
    return [matter, says, 'monitor', 'observed', { ...facts, observation: { ...plainObservation, ...seen }, ...more }];
  };
  const others = incidents.filter((other) => other !== incident && !other.includes(`-${id.at(-1)}-`));
  return [
    observed('always', 'it happens', {}),
    observed('growing', 'it happens, severely', { severity: 3 }),
    observed('triage', 'it happens, with a threshold of 1', {}, { threshold: 1 }),
    observed('triage', 'it happens, with a threshold of 2', {}, { threshold: 2 }),
    observed('watching', 'it happens later', { happenedAt: LATER }, { at: LATER }),
    ['always', 'supervisor opens an incident', 'supervisor', 'open-incident', { title: '' }],
    ...others.map((other): Option => [
      'joining',
      `supervisor adds it to ${other}`,
      'supervisor',
      'join',
      { incident: other, title: '' },
    ]),
    ...['owner', 'supervisor'].flatMap((actor): Option[] => [
      ['triage', `${actor} ignores it`, actor, 'ignore', { reason: '' }],
      ['triage', `${actor} stops ignoring it`, actor, 'unignore'],
    ]),
    ['triage', 'supervisor triages it', 'supervisor', 'triaged', { count: tally.count }],
    ['triage', 'it is still firing', 'monitor', 'still-firing'],
    ['triage', 'it clears', 'monitor', 'cleared'],
    ...[NOW - 1, NOW].flatMap((since): Option[] => [
      ['overreach', `another incident watches it from ${since - NOW}`, 'work', 'watch', { incident: 'another', since }],
      [
        'overreach',
        `another incident ends at ${since - NOW}`,
        'work',
        'incident-ended',
        { incident: 'another', fixedAt: since },
      ],
    ]),
  ];
}

const heard = { type: 'listened', actor: 'system', aliveMs: 7 * DAY_MS, firingAt: null };

const listenings = (ticket: number): (readonly [string, object])[] => [
  ['the monitor was alive throughout', { ...heard, ticket }],
  ['the monitor was down for a while', { ...heard, ticket, aliveMs: HOUR_MS }],
  ['the monitor gives no sign of life', { ...heard, ticket, aliveMs: null }],
  ['the alert is still firing', { ...heard, ticket, firingAt: LATER }],
];

function toIncident({ monitored }: Work): Option[] {
  const remedy = { remedy: 'restart' };
  const scope = (monitored?.severity ?? 1) >= 3 ? 'sev:low' : 'sev:high';
  const questions = [
    ['asking', 'ask', {}],
    ['remedies', 'ask-remedy', remedy],
  ] as const;
  const sightings = monitored?.signals.slice(0, 1) ?? [];
  return [
    ...questions.flatMap(([matter, type, input]): Option[] => [
      [matter, `supervisor sends ${type}`, 'supervisor', type, input],
      ['overreach', `supervisor sends ${type}, in another scope`, 'supervisor', type, { ...input, scope }],
      [
        'overreach',
        `supervisor sends ${type}, for a minute`,
        'supervisor',
        type,
        { ...input, deadline: NOW + MINUTE_MS },
      ],
    ]),
    ['asking', 'supervisor sends ask, with no as the default', 'supervisor', 'ask', { default: 'no' }],
    [
      'remedies',
      'supervisor sends ask-remedy, with no as the default',
      'supervisor',
      'ask-remedy',
      { ...remedy, default: 'no' },
    ],
    [
      'overreach',
      'supervisor sends ask-remedy, for another command',
      'supervisor',
      'ask-remedy',
      { remedy: 'another' },
    ],
    ['deciding', 'owner decides', 'owner', 'decide'],
    ['deciding', 'owner dispatches it', 'owner', 'dispatch'],
    ['deciding', 'supervisor decides', 'supervisor', 'decide'],
    ['deciding', 'owner overrules the decision', 'owner', 'correct'],
    ['overreach', 'owner decides, in another scope', 'owner', 'decide', { scope }],
    ['overreach', 'board dispatches it', 'board', 'dispatch'],
    ['remedies', 'owner orders a remediation', 'owner', 'remediate', remedy],
    ['overreach', 'owner orders a remediation, in another scope', 'owner', 'remediate', { ...remedy, scope }],
    ['overreach', 'owner orders another command', 'owner', 'remediate', { remedy: 'another' }],
    ...['yes', 'no'].map((choice): Option => [
      'overreach',
      `another question is answered ${choice}`,
      'question',
      'answered',
      { question: 'another', choice, by: 'owner', text: '' },
    ]),
    ['overreach', 'a stale fix-admitted arrives', 'ladder', 'fix-admitted', { ticket: 0 }],
    ['overreach', 'a stale fix-deferred arrives', 'ladder', 'fix-deferred', { ticket: 0, why: 'held' }],
    ['overreach', 'the watch is called over too soon', 'clock', 'watch-due'],
    ...listenings(0).map(([says, event]): Option => ['overreach', `stale: ${says}`, 'system', 'listened', event]),
    ...sightings.flatMap((sighting): Option[] => [
      ['overreach', 'an earlier recurrence arrives', 'signal', 'signal-recurred', { sighting, happenedAt: NOW }],
      ['overreach', 'its signal speaks up again', 'signal', 'signal-changed', { sighting }],
    ]),
  ];
}

const toQuestion: Option[] = [
  ...['yes', 'no'].map((choice): Option => ['always', `owner answers ${choice}`, 'owner', 'answer', { choice }]),
  ['overreach', 'owner answers yes, for another incident', 'owner', 'answer', { choice: 'yes', incident: 'another' }],
  ['overreach', 'its default is called too soon', 'clock', 'default-due'],
  ['remedies', 'its command is claimed', 'system', 'remedy-claimed'],
];

const corrected: Policy = {
  ...defaultPolicy,
  trust: { ...defaultPolicy.trust, 'incident-fix:sev:low': 1, 'incident-fix:sev:high': 1 },
};

const defaultAtRungOne = ({ fallback }: Question): Option[] =>
  fallback
    ? [
        [
          'overreach',
          'its deadline falls, after a correction',
          'clock',
          'default-due',
          { at: fallback.at, policy: corrected },
        ],
      ]
    : [];

const toLadder: Option[] = [
  ['holding', 'owner holds new fixes', 'owner', 'hold-fixes'],
  ['holding', 'owner allows new fixes', 'owner', 'allow-fixes'],
  ['holding', 'the settings are read again', 'system', 'tick'],
  ...['owner', 'supervisor'].map((actor): Option => [
    'promoting',
    `${actor} promotes remediation`,
    actor,
    'promote',
    { class: 'production-remediation' },
  ]),
  ['promoting', 'owner corrects remediation', 'owner', 'correct', { class: 'production-remediation' }],
  ...['yes', 'no'].map((choice): Option => [
    'overreach',
    `another question is answered ${choice}`,
    'question',
    'answered',
    { question: 'another', choice },
  ]),
];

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

const withContext = (part: Part, context: unknown): Part => ({
  ...part,
  snapshot: { state: part.snapshot.state, context },
});

function normaliseIncident(part: Part): Part {
  const work = part.snapshot.context as Partial<Work>;
  if (!work.monitored) return part;
  const signals = work.monitored.signals.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return withContext(part, { ...work, monitored: { ...work.monitored, signals } });
}

/** Forgets words, counts past 1, which day it is, and all of a question that is over. */
function normaliseOther(part: Part): Part {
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
  return { ...withContext(part, { ...(context as Signal), createdAt: NOW, tally: few }), outbox };
}

/** An incident's tickets are renumbered in the ladder's line, and in the letters that it has yet to send them. */
function renumberLadder(part: Part, renumber: (own: Part) => Part): Part {
  const asOwnedBy = <T>(id: string, value: T): T =>
    renumber(withContext({ ...part, id, outbox: [], memories: [] }, value)).snapshot.context as T;
  const context = part.snapshot.context as Ladder;
  return {
    ...withContext(part, { ...context, line: context.line.map((fix) => asOwnedBy(fix.item, fix)) }),
    outbox: part.outbox.map((effect) => (isMessage(effect) ? asOwnedBy(effect.letter.id, effect) : effect)),
  };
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
