// Seeded random runs, longer than the explorer goes and with every topic at once.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { transition } from 'xstate';
import { replay } from '../../core/machine/check/index.ts';
import { toXState } from '../../core/machine/xstate.ts';
import { choices, walk } from '../testing/walks.ts';
import { rules, stories } from './index.ts';
import { forge } from './worlds/forge.ts';
import { onAccount, releaseAt, stronger } from './worlds/index.ts';
import { project } from './worlds/project.ts';

// A run is slow to shrink, and the explorer gives the shortest trace anyway.
const quick = { endOnFailure: true };

const policies = fc.record({
  slots: fc.integer({ min: 1, max: 2 }),
  repairs: fc.nat(2),
  hasChecks: fc.boolean(),
  release: fc.constantFrom('deploy', 'none'),
  trust: fc.constantFrom(releaseAt(1), releaseAt(2), releaseAt(3)),
  escalation: fc.constantFrom([], stronger),
  roles: fc.constant(onAccount),
});

const opening = ['a: an incident is filed', 'b: an incident is filed'];
const anything = (policy, items) =>
  project({ name: 'anything', topics: 'all', items, policy, pushes: 3, landings: 3, lag: 3, opening });

/** Ids and tickets count up, and nothing is forgotten, as in production. */
const raw = (world) => ({ ...world, normalise: undefined, renumber: undefined });

test('every rule holds on long runs of three items, with nothing normalised', () => {
  const reached = new Set();
  const property = fc.property(policies, choices(250), (policy, numbers) => {
    const { breaches, trail } = walk(raw(anything({ ...policy, release: 'deploy' }, ['a', 'b', 'c'])), rules, numbers);
    expect(breaches, trail.map(({ says }) => says).join('\n')).toEqual([]);
    for (const { leaves } of trail) reached.add(leaves);
  });
  fc.assert(property, { ...quick, seed: 1, numRuns: 6 });
  expect([...reached]).toEqual(expect.arrayContaining(['integrating', 'landing', 'deploying', 'verifying']));
});

test('every rule holds on long runs by pull request', () => {
  const reached = new Set();
  const releases = fc.constantFrom('deploy', 'merge', 'none');
  const proposed = [
    'an incident is filed',
    'a runner claims it',
    'the writer changes the code',
    'a runner claims it',
    'the reviewer approves',
    'the pull request shows it',
  ];
  const property = fc.property(releases, fc.constantFrom(1, 2, 3), choices(40), (release, rung, numbers) => {
    const policy = { release, trust: releaseAt(rung) };
    const world = forge({
      name: 'anything',
      topics: 'all',
      policy,
      pushes: 2,
      landings: 3,
      opening: proposed.map((says) => `a: ${says}`),
    });
    const { breaches, trail } = walk(raw(world), rules, numbers);
    expect(breaches, trail.map(({ says }) => says).join('\n')).toEqual([]);
    for (const { step } of trail) if (step && !step.refusal) reached.add(step.event.type);
  });
  fc.assert(property, { ...quick, seed: 1, numRuns: 20 });
  expect([...reached]).toEqual(expect.arrayContaining(['pull-seen', 'merged']));
});

test('normalising changes nothing that a run shows', () => {
  const shown = ({ trail }) =>
    trail.map(({ says, leaves, step }) => [says, leaves, step?.effects.map(({ type }) => type)]);
  const property = fc.property(policies, choices(120), (policy, numbers) => {
    const world = anything(policy, ['a', 'b']);
    const normalised = walk(world, [], numbers);
    const moves = normalised.trail.slice(replay(world, [], []).trail.length).map(({ says }) => says);
    expect(shown(replay(raw(world), [], moves))).toEqual(shown(normalised));
  });
  fc.assert(property, { ...quick, seed: 2, numRuns: 6 });
});

test('XState agrees with `step` on what is accepted, the next snapshot and the effects', () => {
  const exported = new Map();
  const rows = { accepted: 0, refused: 0 };
  function agree({ machine: table, before, event, after, effects, refusal }) {
    if (!exported.has(table)) exported.set(table, toXState(table).machine);
    const machine = exported.get(table);
    const from = machine.resolveState({ value: before.state, context: { value: before.context, effects: [] } });
    rows[refusal ? 'refused' : 'accepted']++;
    expect(from.can(event)).toBe(refusal === null);
    const [to] = transition(machine, from, event);
    expect([{ state: to.value, context: to.context.value }, to.context.effects]).toEqual([after, effects]);
  }
  const worlds = fc.constantFrom(...new Set(stories.map(({ world }) => world)));
  const property = fc.property(worlds, choices(60), (world, numbers) => {
    const { trail } = walk(world, [], numbers);
    const again = replay(
      world,
      [],
      trail.map(({ says }) => says),
    );
    for (const { step } of [...trail, ...again.moves]) if (step) agree(step);
  });
  fc.assert(property, { ...quick, seed: 3, numRuns: 8 });
  expect(Math.min(rows.accepted, rows.refused)).toBeGreaterThan(300);
});
