// One walk that makes every move at every stop. `xstate/graph` finds the way to the nearest that has not been made.
import { fromTransition } from 'xstate';
import { getShortestPaths } from 'xstate/graph';
import { isClaim } from '../../../core/work/context.ts';
import { waysOut } from '../../../core/work/index.ts';
import { emptyProject, settle, stopOf } from './model.ts';
import { movesOf, offered } from './moves.ts';

const logic = fromTransition((project, { move }) => settle(project, move), null);

/** These do the same whatever the reason or role, and the way back is long. Once in a state will do, and where one is primary. */
const general = ['cancel', 'discard', 'resolve', 'revise', 'diagnose', 'replan', 'reroute', 'rollback'];

export function goalOf({ item: id, items }, { name, request }) {
  if (request) return name;
  const { value: state, context } = items[id];
  const isPrimary = state === 'needs-attention' && waysOut[context.value.failure.reason][0] === name;
  return `${general.includes(name) && !isPrimary ? state : stopOf(items[id])} > ${name}`;
}

/** What tells two projects apart, for the search. */
function serializeState({ context: project }) {
  const { item: id, items, desk, tip, clash, live } = project;
  if (id === null) return '';
  const { change, next, escalations, production, children } = items[id].context.value;
  const tree = change && (isClaim(change) ? 'claim' : change.base === tip ? 'current' : `behind ${clash}`);
  const child = children.length > 0 && items[children.at(-1).id].value;
  const outside = [desk.value, live === production.target, production.purpose];
  return [stopOf(items[id]), offered(project, id), next, escalations, tree, child, outside].join();
}

/** Gives each move, with the goal that it meets and the project as it then stands. */
export function tour(policy) {
  const made = new Set();
  const legs = [];
  let project = emptyProject(policy);
  const fresh = (at) => movesOf(at).find((move) => !made.has(goalOf(at, move)));

  function wayToMore() {
    let found;
    const [path] = getShortestPaths(logic, {
      fromState: { status: 'active', context: project },
      events: ({ context }) => movesOf(context).map((move) => ({ type: move.name, move })),
      serializeEvent: ({ type }) => type,
      serializeState,
      stopWhen: (state) => (found ??= fresh(state.context) && state) !== undefined,
      toState: (state) => found !== undefined && serializeState(state) === serializeState(found),
    });
    return path && [...path.steps.flatMap(({ event }) => event.move ?? []), fresh(found.context)];
  }

  for (let way = wayToMore(); way; way = wayToMore()) {
    for (const move of way) {
      const goal = goalOf(project, move);
      made.add(goal);
      project = settle(project, move);
      legs.push({ move, goal, project });
    }
  }
  return legs;
}
