// The exported XState machines are the model, `xstate/graph` finds the paths, and a real collector walks them over HTTP.
import { expect, test } from 'vitest';
import { reasons, work } from '../../core/work/index.ts';
import { stopOf } from './testing/model.ts';
import { actionNames, offered } from './testing/moves.ts';
import { gatedSite } from './testing/site.ts';
import { goalOf, tour } from './testing/tour.ts';

const attemptsOf = (attempts, started) => attempts.map((one) => `${one.role} ${one.outcome ?? one[started] !== null}`);

function expected(project, name) {
  const { value: state, context } = project.items[name];
  const { failure, attempts, paused, archived } = context.value;
  const reason = state === 'needs-attention' ? failure.reason : null;
  const actions = offered(project, name).toSorted();
  return { state, reason, paused, archived, attempts: attemptsOf(attempts, 'claimedAt'), actions };
}

function shown({ state, reason, paused, archived, attempts, actions }) {
  const names = actions.map(({ name }) => name).toSorted();
  return { state, reason, paused, archived, attempts: attemptsOf(attempts, 'startedAt'), actions: names };
}

async function statesEntered(site) {
  const { items } = await site.get('/items?limit=1000');
  const histories = await Promise.all(items.map(({ id }) => site.get(`/items/${id}/history?limit=1000`)));
  return new Set(histories.flatMap(({ history }) => history.flatMap(({ from, to }) => [from, to])));
}

test('along every path, each offered action is accepted and every other is refused', async () => {
  const site = await gatedSite();
  const [stops, offers, met, accepted, refused] = Array.from({ length: 5 }, () => new Set());
  let story = '';

  for (const { move, goal, project } of tour(site.hub.settings.policy())) {
    story = move.request ? move.name : `${story}, ${move.name}`;
    expect(await site.make(move), story).toBe(move.action && 200);
    met.add(goal);
    accepted.add(move.action);
    for (const name of Object.keys(project.items)) {
      const read = async () => shown(await site.item(site.idOf(name)));
      await expect.poll(read, { interval: 15, message: story }).toEqual(expected(project, name));
    }

    const stop = stopOf(project.items[project.item]);
    stops.add(stop);
    for (const name of actionNames) {
      if (offered(project, project.item).includes(name)) offers.add(goalOf(project, { name }));
      else if (!refused.has(`${stop} > ${name}`)) {
        expect((await site.send(project.item, name)).status, `${story}, ${name}`).toBe(409);
        refused.add(`${stop} > ${name}`);
      }
    }
  }

  // What is left out takes a monitor, a forge, a second release, a real agent's limits or a broken machine.
  const entered = await statesEntered(site);
  expect({
    offers: [...offers].filter((goal) => !met.has(goal)),
    states: Object.keys(work.table.states).filter((state) => !entered.has(state)),
    reasons: reasons.filter((reason) => !stops.has(`needs-attention: ${reason}`)),
    actions: actionNames.filter((name) => !accepted.has(name)),
  }).toEqual({
    offers: [],
    states: ['asking', 'proposing'],
    reasons: ['admission-failed', 'setup-failed', 'limit-reached', 'regressed'],
    actions: ['force-deploy', 'ask', 'ask-remedy', 'decide', 'remediate', 'correct'],
  });
}, 600_000);
