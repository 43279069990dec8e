// A project as XState sees it: the exported machines of its items and its desk, and the little that git and production hold.
import { transition } from 'xstate';
import { liveAttempt } from '../../../core/attempt/index.ts';
import { desk, DESK } from '../../../core/desk/index.ts';
import { toXState } from '../../../core/machine/xstate.ts';
import { work } from '../../../core/work/index.ts';

const machines = { work: toXState(work).machine, desk: toXState(desk).machine };
const blank = ({ name, initial }) =>
  machines[name].resolveState({ value: initial.state, context: { value: initial.context, effects: [] } });
const unfiled = blank({ ...work, name: 'work' });

/** `item` is the one that the tour is on. The others in `items` are its kin. */
export const emptyProject = (policy) => ({
  policy,
  desk: blank({ ...desk, name: 'desk' }),
  items: {},
  item: null,
  filed: 0,
  tip: 'first',
  clash: false,
  live: null,
});

export const stamped = ({ policy }, event) => ({ ...event, at: 0, policy });

/** Makes a move, and then lets everything happen that needs nobody. */
export function settle(before, { to, event, outside }) {
  const project = { ...before, items: { ...before.items }, ...outside };
  const post = event ? [{ id: to, event }] : [];
  for (const { id, event: next } of post) {
    const name = id === DESK ? 'desk' : 'work';
    const from = id === DESK ? project.desk : (project.items[id] ?? unfiled);
    const [after] = transition(machines[name], from, stamped(project, next));
    if (after.context === from.context) continue;
    if (id === DESK) project.desk = after;
    else project.items[id] = after;
    for (const { type, data, letter } of after.context.effects) {
      const answer = answers[type]?.(data, project);
      if (letter) post.push({ id: letter.id, event: { ...letter.event, actor: name } });
      if (answer) post.push({ id, event: { actor: 'system', ticket: data.ticket, detail: '', ...answer } });
    }
  }
  return project;
}

/** The orders that are answered at once. An attempt, a push and a health check wait for a move. */
const answers = {
  launch: ({ attempt }) => ({ type: 'claim', actor: 'runner', attempt, until: 0 }),
  integrate({ base, commit }, { tip, clash }) {
    if (base === tip) return { type: 'integrated', base, commit };
    return clash ? { type: 'conflicted' } : { type: 'integrated', base: tip, commit: `${commit} on ${tip}` };
  },
  survey: ({ commit }, { live }) => ({ type: 'surveyed', live, included: live === commit, behind: false }),
  verify: ({ commit }, { live }) => live !== commit && { type: 'verified', answered: true, live, healthy: null },
};

/** Where an item rests: its state, and with it the reason, the role at work or what it waits for. */
export function stopOf({ value: state, context: { value: item } }) {
  const reason = state === 'needs-attention' && item.failure.reason;
  const more = reason || (state === 'running' && liveAttempt(item).role) || item.wait?.why;
  return more ? `${state}: ${more}` : state;
}
