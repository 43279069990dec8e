// `step` and `actions`, beside XState and typescript-fsm, on one lifecycle.
import assert from 'node:assert';
import { assign, createActor, createMachine, type AnyActor } from 'xstate';
import { actions, step, type Effect } from '../../core/machine/index.ts';
import { EFFECTS_A_LAP, lap, lifecycle, plainRows, type Job } from './lifecycle.ts';
import { interleave, moreIsBetter, perSecond, type Result, type Trial } from './measure.ts';
import { peer } from './peers.ts';

/** Each contender hands its effects here, and is held to having made them all. */
let effects = 0;
const carryOut = (effect: Effect): void => void (effects += effect.type === '' ? 0 : 1);

function stepping(laps: number, run: (laps: number) => Job): Trial {
  return () =>
    perSecond(laps * lap.length, () => {
      effects = 0;
      assert.deepStrictEqual([run(laps).releases, effects], [laps, laps * EFFECTS_A_LAP]);
    });
}

function onPawl(laps: number): Job {
  let snapshot = lifecycle.initial;
  for (let done = 0; done < laps; done++) {
    for (const event of lap) {
      const outcome = step(lifecycle, snapshot, event);
      if (!outcome.ok) throw new Error(outcome.message);
      for (let index = 0; index < outcome.effects.length; index++) carryOut(outcome.effects[index]!);
      snapshot = outcome.snapshot;
    }
  }
  return snapshot.context;
}

function xstateActor(): AnyActor {
  type Args = { context: Job };
  const transitionsFrom = (state: string): object =>
    Object.fromEntries(
      plainRows
        .filter(({ from }) => from === state)
        .map(({ on, to, guard, update, effect }) => [
          on,
          {
            target: to,
            guard: guard && (({ context }: Args) => guard(context)),
            actions: [
              ...(update ? [assign(({ context }) => update(context as Job))] : []),
              ...(effect ? [({ context }: Args) => carryOut(effect(context))] : []),
            ],
          },
        ]),
    );
  const states = Object.fromEntries(
    Object.keys(lifecycle.table.states).map((state) => [state, { on: transitionsFrom(state) }]),
  );
  return createActor(
    createMachine({ initial: lifecycle.initial.state, context: lifecycle.initial.context, states } as never),
  ).start();
}

function onXState(laps: number): Job {
  const actor = xstateActor();
  for (let done = 0; done < laps; done++) for (const event of lap) actor.send(event);
  return actor.getSnapshot().context as Job;
}

interface Fsm {
  t(from: string, on: string, to: string, callback: () => void): unknown;
  SyncStateMachine: new (initial: string, transitions: unknown[]) => { syncDispatch(event: string): boolean };
}

/** It has no guards or context of its own. A callback that throws undoes the transition, which serves as a guard. */
function onFsm(laps: number): Job {
  const { t, SyncStateMachine } = peer<Fsm>('typescript-fsm');
  let job = lifecycle.initial.context;
  const transitions = plainRows.map(({ from, on, to, guard, update, effect }) =>
    t(from, on, to, () => {
      if (guard && !guard(job)) throw new Error('Refused.');
      if (update) job = update(job);
      if (effect) carryOut(effect(job));
    }),
  );
  const machine = new SyncStateMachine(lifecycle.initial.state, transitions);
  for (let done = 0; done < laps; done++) for (const { type } of lap) machine.syncDispatch(type);
  return job;
}

export async function stepResults(): Promise<Result[]> {
  const [ours, xstate, fsm] = await interleave([
    stepping(200_000, onPawl),
    stepping(4_000, onXState),
    stepping(200_000, onFsm),
  ]);
  const unit = 'transitions/s';
  return [
    moreIsBetter({ name: 'step-xstate', ours: ours!, peer: xstate!, peerName: 'XState actor', unit }),
    moreIsBetter({ name: 'step-fastest', ours: ours!, peer: fsm!, peerName: 'typescript-fsm', unit }),
  ];
}

/** Lists what is allowed at every point of a lap. */
export async function actionsResults(): Promise<Result[]> {
  const labelled = Object.entries(lifecycle.table.events).flatMap(([type, { label }]) => (label ? [{ type }] : []));
  const actor = xstateActor();
  let snapshot = lifecycle.initial;
  const points = lap.map((event) => {
    const outcome = step(lifecycle, snapshot, event);
    assert(outcome.ok);
    snapshot = outcome.snapshot;
    actor.send(event);
    return { ours: snapshot, theirs: actor.getSnapshot() as { can(event: object): boolean } };
  });

  type Point = (typeof points)[number];
  const stamp = { actor: 'owner', at: 0 };
  const ourList = (point: Point): readonly string[] => actions(lifecycle, point.ours, stamp);
  const theirList = (point: Point): readonly string[] =>
    labelled.filter((event) => point.theirs.can(event)).map(({ type }) => type);
  assert.deepStrictEqual(points.map(ourList), points.map(theirList));

  const listing =
    (laps: number, list: typeof ourList): Trial =>
    () =>
      perSecond(laps * points.length, () => {
        let offered = 0;
        for (let done = 0; done < laps; done++) for (const point of points) offered += list(point).length;
        assert(offered > 0);
      });
  const [ours, theirs] = await interleave([listing(100_000, ourList), listing(3_000, theirList)]);
  return [moreIsBetter({ name: 'actions', ours: ours!, peer: theirs!, peerName: 'XState can', unit: 'lists/s' })];
}
