// The exported XState machine is the model, `xstate/graph` finds the paths, and a real collector walks them over HTTP.
import { expect, test } from 'vitest';
import { getShortestPaths } from 'xstate/graph';
import { write } from '../adapters/git/testing/project.ts';
import { world } from '../apps/collector/testing/world.ts';
import { liveAttempt } from '../core/attempt/index.ts';
import { toXState } from '../core/machine/xstate.ts';
import { defaultPolicy } from '../core/policy.ts';
import { filingOf, work } from '../core/work/index.ts';

const input = { text: 'Words', artifact: 'A link', remedy: 'restart' };
const stamped = (actor, event) => ({ ...event, actor, at: 0, policy: defaultPolicy });
const actions = Object.entries(work.table.events)
  .filter(([, { label }]) => label)
  .map(([type]) => stamped('owner', { type, ...input }));

/** What happens by itself, or else what the agent at work may answer, with the script that makes it do so. */
function eventsAt({ value: state, context: { value: item } }) {
  const attempt = liveAttempt(item);
  const filing = filingOf({ kind: 'incident', title: '' });
  if (state === 'unfiled') return [stamped('system', { type: 'file', id: 'a', filing, gaps: [] })];
  if (item.slot !== null && !attempt) return [stamped('desk', { type: 'slot-granted', ticket: item.slot })];
  if (attempt?.claimedAt === null) return [stamped('runner', { type: 'claim', attempt: attempt.id, until: 0 })];

  const report = (script, type, result, commit = 'c') =>
    stamped('runner', { type, result, script, role: attempt.role, attempt: attempt.id, base: 'b', commit });
  const answers = {
    builder: () => [
      report('change', 'built', { outcome: 'changed' }),
      report('ask Which?', 'built', { outcome: 'needs-input', summary: '' }, 'b'),
    ],
    reviewer: () => [
      report('approve', 'reviewed', { verdict: 'approved', commit: 'c', findings: [] }),
      report('reject No', 'reviewed', { verdict: 'rejected', commit: 'c', findings: ['No'] }),
    ],
  };
  return answers[attempt?.role]?.() ?? [];
}

const { machine } = toXState(work);
const serializeState = ({ value, context: { value: item } }) =>
  `${value} ${item.failure?.reason} ${liveAttempt(item)?.claimedAt}`;

/** For each state in which the item waits for an agent or a person, one path for each action on offer. */
const paths = getShortestPaths(machine, { events: eventsAt, serializeState })
  .filter(({ state }) => eventsAt(state).every((event) => event.script))
  .flatMap(({ state, steps }) =>
    actions.filter((event) => state.can(event)).map((action) => ({ model: state, steps, action })),
  );

const script = ['builder', 'reviewer', 'fixer', 'planner', 'operator', 'inspector']
  .map((role) => `${role}: await $PAWL_ITEM.${role}; . "$MARKS/$PAWL_ITEM.${role}"`)
  .join('\n');

test('at the end of every path, each offered action is accepted and every other is refused', async () => {
  expect(paths.length).toBeGreaterThan(20);
  const shop = await world({ deploy: undefined, trust: undefined });
  for (const { model, steps, action } of paths) {
    const id = await shop.file(script);
    for (const { event } of steps.filter((step) => step.event.script)) {
      write(shop.root, { [`marks/${id}.${event.role}`]: event.script });
    }
    const atWork = liveAttempt(model.context.value) !== undefined;
    const item = await shop.until(
      id,
      ({ state, display }) => state === model.value && (display.job === 'running') === atWork,
    );

    const send = async ({ type }) => (await shop.request('POST', `/items/${id}/actions/${type}`, input)).status;
    const offered = actions.filter((event) => model.can(event));
    expect(new Set(item.actions.map(({ name }) => name))).toEqual(new Set(offered.map(({ type }) => type)));
    for (const other of actions.filter((event) => !offered.includes(event))) {
      expect([other.type, await send(other)]).toEqual([other.type, 409]);
    }
    expect([action.type, await send(action)]).toEqual([action.type, 200]);
    await expect
      .poll(async () => (await send({ type: 'cancel' }), (await shop.item(id)).display.goal))
      .not.toBe('open');
  }
}, 600_000);
