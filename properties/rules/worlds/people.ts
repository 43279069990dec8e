// What people do, and how items arrive. Every action of the table is tried in every state, on offer or not.
import { filingOf, work, type Work } from '../../../core/work/index.ts';
import { may, type Possibility } from './topics.ts';

/** An action that is not named here is a `recovery`, and is sent with no input. */
const actions: Readonly<Record<string, readonly [Possibility['topic'], object?]>> = {
  dispatch: ['records'],
  start: ['always'],
  release: ['always'],
  refine: ['records'],
  edit: ['records'],
  build: ['always'],
  'create-intent': ['records'],
  answer: ['recovery', { text: '' }],
  diagnose: ['diagnose'],
  revise: ['rework', { text: '' }],
  replan: ['rework'],
  reroute: ['rework'],
  resolve: ['rework', { artifact: 'a link' }],
  pause: ['pause'],
  resume: ['pause'],
  cancel: ['cancel'],
  discard: ['cancel'],
  archive: ['archive'],
  reactivate: ['archive'],
};

export const itemActions = Object.entries(work.table.events)
  .filter(([, { label }]) => label !== undefined)
  .map(([type]) => {
    const [topic, input] = actions[type] ?? ['recovery'];
    return may(topic, `owner sends ${type}`, { ...input, type, actor: 'owner' });
  })
  .concat(
    may('records', 'owner sends resolve, by another artifact', { type: 'resolve', artifact: 'a note', actor: 'owner' }),
  );

export const deskActions = [
  may('recovery', 'owner sends lift-hold', { type: 'lift-hold', actor: 'owner' }),
  may('accounts', 'owner sends reopen-accounts', { type: 'reopen-accounts', actor: 'owner' }),
  may('accounts', 'the settings are read again', { type: 'tick', actor: 'system' }),
];

const gaps = [{ name: 'title', detail: '' }];
const brief = [{ name: 'brief', detail: '' }];
const [incident, intent, research] = (['incident', 'intent', 'research'] as const).map((kind) =>
  filingOf({ kind, title: '' }),
);

export function arrivals(id: string): Possibility[] {
  const file = { type: 'file', actor: 'owner', id, filing: incident, gaps: [], idea: false };
  const record = { type: 'import', actor: 'system', id, filing: incident, gaps: [] };
  return [
    may('always', 'an incident is filed', file),
    may('records', 'an incident is filed without its brief', { ...file, gaps: brief }),
    may('records', 'an incident is filed as an idea', { ...file, idea: true }),
    may('family', 'an intent is filed', { ...file, filing: intent }),
    may('records', 'an idea is filed', { ...file, filing: intent, idea: true }),
    may('records', 'research is filed', { ...file, filing: research }),
    may('records', 'an open record is imported', { ...record, resolved: false }),
    may('records', 'a resolved record is imported', { ...record, resolved: true }),
  ];
}

export const upkeep = ({ filing }: Work): Possibility[] => [
  may('stale', 'it is told to reconsider', { type: 'reconsider', actor: 'work' }),
  may('loss', 'its work is lost', { type: 'work-lost', actor: 'system' }),
  may('stale', 'leave is called due too soon', { type: 'leave-due', actor: 'clock' }),
  may('records', 'its record gets a gap', { type: 'amend', actor: 'system', filing, gaps }),
  may('records', 'its record is mended', { type: 'amend', actor: 'system', filing, gaps: [] }),
];
