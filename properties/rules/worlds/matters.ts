// What monitors, supervisors and the owner may do to a signal, its incident, a question and the ladder.
import { NOW } from '../../../core/machine/check/index.ts';
import { defaultPolicy, type Policy } from '../../../core/policy.ts';
import type { Observation, Signal } from '../../../core/signal/index.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../core/time.ts';
import type { Question } from '../../../core/trust/index.ts';
import type { Work } from '../../../core/work/index.ts';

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

export type Option = readonly [matter: Matter | 'always', says: string, actor: string, type: string, input?: object];

export function toSignal(id: string, { tally, incident }: Signal, incidents: readonly string[]): Option[] {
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
    ['watching', 'it is still firing, much later', 'monitor', 'still-firing', { at: LATER }],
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

export const listenings = (ticket: number): (readonly [string, object])[] => [
  ['the monitor was alive throughout', { ...heard, ticket }],
  ['the monitor was down for a while', { ...heard, ticket, aliveMs: HOUR_MS }],
  ['the monitor gives no sign of life', { ...heard, ticket, aliveMs: null }],
  ['the alert is still firing', { ...heard, ticket, firingAt: LATER }],
];

export function toIncident({ monitored }: Work): Option[] {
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
      [
        'growing',
        'a severe recurrence arrives',
        'signal',
        'signal-recurred',
        { sighting: { ...sighting, severity: 3 }, happenedAt: NOW },
      ],
      ['overreach', 'its signal speaks up again', 'signal', 'signal-changed', { sighting }],
    ]),
  ];
}

export const toQuestion: Option[] = [
  ...['yes', 'no'].map((choice): Option => ['always', `owner answers ${choice}`, 'owner', 'answer', { choice }]),
  ['overreach', 'owner answers yes, for another incident', 'owner', 'answer', { choice: 'yes', incident: 'another' }],
  ['overreach', 'its default is called too soon', 'clock', 'default-due'],
  ['remedies', 'its command is claimed', 'system', 'remedy-claimed'],
];

const corrected: Policy = {
  ...defaultPolicy,
  trust: { ...defaultPolicy.trust, 'incident-fix:sev:low': 1, 'incident-fix:sev:high': 1 },
};

export const defaultAtRungOne = ({ fallback }: Question): Option[] =>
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

export const toLadder: Option[] = [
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
  ['promoting', 'the config sets remediation to 1', 'system', 'tick', { policy: defaultPolicy }],
  ['promoting', 'owner corrects remediation', 'owner', 'correct', { class: 'production-remediation' }],
  ...['yes', 'no'].map((choice): Option => [
    'overreach',
    `another question is answered ${choice}`,
    'question',
    'answered',
    { question: 'another', choice },
  ]),
];
