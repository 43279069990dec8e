// What may happen next. Each move has the `event` that the model takes, and what makes it so in a real project:
// a `request` to file, an `action`, a `script` for whatever waits `at` a gate, or somebody else's `push`.
import { liveAttempt } from '../../../core/attempt/index.ts';
import { isTerminal } from '../../../core/machine/index.ts';
import { BRIEF_GAP, filingOf, work } from '../../../core/work/index.ts';
import { stamped } from './model.ts';

export const input = { text: 'Words', artifact: 'A link', remedy: 'restart', withoutBrief: true };
export const actionNames = Object.keys(work.table.events).filter((name) => work.table.events[name].label);
export const hasEnded = ({ value }) => isTerminal(work.table.states[value]);

const byOwner = (type) => ({ ...input, type, actor: 'owner' });
const act = (to, action) => ({ name: action, to, action, event: byOwner(action) });

const offers = new WeakMap();

/** The search asks this again and again of one snapshot. */
export function offered(project, id) {
  const item = project.items[id];
  if (!offers.has(item))
    offers.set(
      item,
      actionNames.filter((name) => item.can(stamped(project, byOwner(name)))),
    );
  return offers.get(item);
}

export function movesOf(project) {
  const { item: id, items } = project;
  if (id === null) return arrivals(project);
  const item = items[id];
  if (item.context.value.archived) return [act(id, 'reactivate')];
  return [
    ...offered(project, id).map((name) => act(id, name)),
    ...endings(project, id),
    ...(others[item.value]?.(project, item.context.value) ?? []),
    ...(hasEnded(item) ? arrivals(project) : childMoves(project, item.context.value)),
  ];
}

function arrivals({ filed }) {
  const id = `item-${filed}`;
  const arrival = (name, kind, path, { idea = false, gaps = [] } = {}) => ({
    name: `file ${name}`,
    to: id,
    request: { path, body: kind === 'incident' ? { type: 'bug' } : idea ? { idea } : {}, briefLost: gaps.length > 0 },
    event: { type: 'file', actor: 'owner', id, filing: filingOf({ kind, title: '' }), gaps, idea },
    outside: { item: id, items: {}, filed: filed + 1 },
  });
  return [
    arrival('an incident', 'incident', '/incidents'),
    arrival('an incident whose brief is lost', 'incident', '/incidents', { gaps: [{ name: BRIEF_GAP }] }),
    arrival('an intent', 'intent', '/intents'),
    arrival('an idea', 'intent', '/intents', { idea: true }),
    arrival('research', 'research', '/research'),
  ];
}

function endings({ items, tip }, id) {
  const item = items[id].context.value;
  const attempt = liveAttempt(item);
  if (!attempt) return [];
  const base = (item.trouble?.reason === 'conflict' ? undefined : item.change?.base) ?? tip;
  const commit = item.change?.commit ?? base;
  const ending = (name, script, fields, outside) => ({
    name,
    to: id,
    at: 'attempt',
    script,
    event: { actor: 'runner', attempt: attempt.id, base, commit, usage: null, ...fields },
    outside,
  });
  const says = (name, type, result, first = ':', fields = {}) => {
    const line = JSON.stringify(result).replace(`"commit":"${commit}"`, `"commit":"'$PAWL_COMMIT'"`);
    return ending(name, `${first}; echo '${line}'`, { type, result, ...fields });
  };
  const fails = (fault, script) => ending(fault, script, { type: 'failed', fault, detail: '' });
  const built = (outcome, ...change) => says(outcome, 'built', { outcome, summary: 'So.' }, ...change);
  const verdict = (name, findings) => says(name, 'reviewed', { verdict: name, commit, findings });
  const checked = (name, passed) => ending(name, String(passed), { type: 'checked', result: { passed, output: '' } });
  const routed = (decision, more) => says(decision, 'routed', { decision, ...more });
  const changed = () => built('changed', 'echo $PAWL_ATTEMPT > a.txt', { commit: `${id} ${attempt.id}` });

  const byRole = {
    builder: () => [
      changed(),
      ...(item.change ? [] : ['already-satisfied', 'needs-input', 'forbidden', 'missing-capability']).map((outcome) =>
        built(outcome),
      ),
      fails('timed-out', 'exit 124'),
      fails('rate-limited', 'exit 75'),
      fails('engine-down', 'exit 2'),
      fails('invalid-result', 'exit 1'),
      fails('interrupted', 'kill $$'),
    ],
    fixer: () => [changed()],
    checks: () => [checked('passed', true), checked('failed', false)],
    reviewer: () => [verdict('approved', []), verdict('rejected', ['No.']), fails('engine-down', 'exit 2')],
    planner: () => [
      says('planned', 'drafted', { outcome: 'planned', title: 'A plan', description: 'So.', acceptance: ['So.'] }),
      says('needs-input', 'drafted', { outcome: 'needs-input', question: 'Which?' }),
      fails('timed-out', 'exit 124'),
    ],
    operator: () => [
      routed('direct'),
      routed('needs-human', { question: 'Which?' }),
      routed('split', { children: [{ key: 'only', title: 'A part', description: 'So.', after: [] }] }),
      fails('engine-down', 'exit 2'),
    ],
    inspector: () => [says('reported', 'inspected', { report: 'So.' })],
    researcher: () => [says('reported', 'researched', { report: 'So.' })],
    deploy: () => [
      ending('shipped', 'echo $PAWL_COMMIT > "$gates/live"', { type: 'shipped' }, { live: item.production.target }),
      ending('idled', 'true', { type: 'shipped' }),
      fails('deploy-failed', 'false'),
    ],
  };
  return byRole[attempt.role]();
}

function fact({ id, tickets }, name, at, passes, fields, outside) {
  const event = { actor: 'system', ticket: tickets, detail: '', ...fields };
  return { name, to: id, at, script: String(passes), event, outside };
}

const others = {
  approved: ({ tip }, { change }) =>
    change.base === tip
      ? [
          { name: 'the branch moves', push: 'b.txt', outside: { tip: `after ${change.commit}`, clash: false } },
          { name: 'the branch clashes', push: 'a.txt', outside: { tip: `against ${change.commit}`, clash: true } },
        ]
      : [],
  landing: (_, item) => [
    fact(item, 'landed', 'push', true, { type: 'landed', commit: item.change.commit }, { tip: item.change.commit }),
    fact(item, 'refused', 'push', false, { type: 'publish-failed' }),
  ],
  verifying: ({ live }, item) => [
    fact(item, 'healthy', 'health', true, { type: 'verified', answered: true, live, healthy: true }),
    fact(item, 'unhealthy', 'health', false, { type: 'verified', answered: true, live, healthy: false }),
  ],
};

/** A child takes only the shortest ways to each standing that its parent tells apart. */
function childMoves(project, parent) {
  const id = parent.children.at(-1)?.id;
  if (id === undefined || parent.paused || liveAttempt(parent)) return [];
  const actions = offered(project, id).filter((name) => ['cancel', 'resolve', 'retry'].includes(name));
  const faults = endings(project, id).filter(({ name }) => name === 'engine-down');
  return [...actions.map((name) => act(id, name)), ...faults].map((move) => ({ ...move, name: `child ${move.name}` }));
}
