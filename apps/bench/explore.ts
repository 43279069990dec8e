// The explorer beside `xstate/graph` on the same states, and on Pawl's own tables at raised bounds.
import { assign, setup } from 'xstate';
import { getAdjacencyMap } from 'xstate/graph';
import { explore, solo } from '../../core/machine/check/index.ts';
import { defineMachine } from '../../core/machine/index.ts';
import { rules } from '../../properties/rules/index.ts';
import { releaseAt } from '../../properties/rules/worlds/index.ts';
import { project } from '../../properties/rules/worlds/project.ts';
import { interleave, milliseconds, moreIsBetter, perSecond, within, type Result } from './measure.ts';

const TOP = 19;
const STATES = (TOP + 1) ** 3;

const counter = defineMachine({
  name: 'counter',
  initial: 'counting',
  context: 0,
  events: { add: { by: ['owner'] }, reset: { by: ['owner'] } },
  guards: { room: { test: (count: number) => count < TOP, refusal: 'It is full.' } },
  states: { counting: { waitsOn: 'person' } },
  rows: [
    { from: 'counting', on: 'add', if: ['room'], update: (count) => count + 1 },
    { from: 'counting', on: 'reset', update: () => 0 },
  ],
});

interface Press {
  readonly type: 'add' | 'reset';
  readonly index: number;
}

/** The same three counters in one flat machine, with a cheap key, which is how XState goes fastest. */
const counters = setup({ types: { context: {} as { counts: number[] }, events: {} as Press } }).createMachine({
  context: { counts: [0, 0, 0] },
  on: {
    add: {
      guard: ({ context, event }) => context.counts[event.index]! < TOP,
      actions: assign(({ context: { counts }, event: { index } }) => ({
        counts: counts.with(index, counts[index]! + 1),
      })),
    },
    reset: { actions: assign(({ context, event }) => ({ counts: context.counts.with(event.index, 0) })) },
  },
});

function visitsAll(states: number): void {
  if (states !== STATES) throw new Error(`${states} states were visited, not ${STATES}.`);
}

export async function exploreResults(): Promise<Result[]> {
  const world = { ...solo(counter), streams: { a: counter, b: counter, c: counter } };
  const events = [0, 1, 2].flatMap((index): Press[] => [
    { type: 'add', index },
    { type: 'reset', index },
  ]);
  const theirs = (): object =>
    getAdjacencyMap(counters, {
      events,
      serializeState: ({ context }) => context.counts.join(),
      serializeEvent: ({ type, index }) => type + index,
    });
  const [ours = 0, peer = 0] = await interleave(
    [
      () => perSecond(STATES, () => visitsAll(explore(world, []).states)),
      () => perSecond(STATES, () => visitsAll(Object.keys(theirs()).length)),
    ],
    5,
  );
  return [moreIsBetter({ name: 'explore', ours, peer, peerName: 'xstate/graph', unit: 'states/s' })];
}

/** Three items under every rule, until a million states are found. */
export async function millionResults(): Promise<Result[]> {
  const world = project({
    name: 'raised',
    items: ['a', 'b', 'c'],
    topics: ['rejections', 'production', 'recovery', 'pause', 'cancel'],
    policy: { release: 'deploy', trust: releaseAt(3) },
    pushes: 1,
  });
  const seconds = (await milliseconds(() => explore(world, rules, { maxStates: 1_000_000 }))) / 1000;
  const megabytes = process.resourceUsage().maxRSS / 1024;
  return [within('explore-million', seconds, 60, 's'), within('explore-million-memory', megabytes, 2048, 'MiB')];
}
