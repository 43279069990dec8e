// Durable steps a second: the engine on each store, beside DBOS and Restate, with every commit synced.
import assert from 'node:assert';
import { join } from 'node:path';
import { startPostgres } from '../../../adapters/sql/testing/postgres.ts';
import { EFFECTS_A_LAP, lap } from '../lifecycle.ts';
import { interleave, milliseconds, moreIsBetter, type Result } from '../measure.ts';
import { withScratch, type Scratch } from '../scratch.ts';
import { effects, type Contender } from './contender.ts';
import { dbos } from './dbos.ts';
import { openPostgresStore, openSqliteStore, pawl } from './pawl.ts';
import { restate } from './restate.ts';

const TRIAL_MS = 1_000;
const ROUNDS = 5;

let items = 0;

/** Keeps `width` items under way. None starts after the time is up, and all that start are finished and counted. */
async function stepsASecond(contender: Contender, width: number): Promise<number> {
  const [first, until] = [items, performance.now() + TRIAL_MS];
  effects.count = 0;
  async function worker(): Promise<void> {
    while (performance.now() < until) assert.equal((await contender.lap(`item-${items++}`)).releases, 1);
  }
  const took = await milliseconds(async () => {
    await Promise.all(Array.from({ length: width }, worker));
    await contender.settle?.();
  });
  const laps = items - first;
  assert.equal(effects.count, laps * EFFECTS_A_LAP);
  return (laps * lap.length * 1000) / took;
}

interface Field {
  readonly ours: ReadonlyMap<string, Contender>;
  readonly peers: readonly Contender[];
  /** Names whoever could not run, for the end of `peerName`. */
  readonly absent: string;
}

async function assemble(scratch: Scratch): Promise<Field> {
  let absent = '';
  const unlessMissing = <T>(name: string, starting: Promise<T>): Promise<T | null> =>
    starting.catch((error: Error) => {
      console.error(`${name} cannot run here: ${error.message}`);
      absent += `; ${name} could not run`;
      process.exitCode = 1;
      return null;
    });

  const ours = new Map([['sqlite', await pawl(scratch, await openSqliteStore(join(scratch.folder(), 'store.db')))]]);
  const peers = [await unlessMissing('Restate', restate(scratch))];
  const postgres = await unlessMissing('PostgreSQL, and so DBOS,', startPostgres({ durable: true }));
  if (postgres) {
    scratch.defer(() => postgres.stop());
    ours.set('postgres', await pawl(scratch, await openPostgresStore(await postgres.newDatabase())));
    peers.push(await unlessMissing('DBOS', dbos(scratch, await postgres.newDatabase())));
  }
  return { ours, peers: peers.filter((peer) => peer !== null), absent };
}

async function compare({ ours, peers, absent }: Field, width: number): Promise<Result[]> {
  const trials = [...ours.values(), ...peers].map((contender) => () => stepsASecond(contender, width));
  const rates = await interleave(trials, ROUNDS);
  const theirs = peers.map(({ name }, index) => ({ name, rate: rates[ours.size + index]! }));
  console.error(`${width} at once: ${theirs.map(({ name, rate }) => `${name} ${Math.round(rate)}`).join(', ')}.`);
  const [best] = theirs.toSorted((a, b) => b.rate - a.rate);
  assert.ok(best, 'No peer can run here.');
  const against = { peer: best.rate, peerName: best.name + absent, unit: 'steps/s' };
  return [...ours.keys()].map((store, at) => moreIsBetter({ name: `${store}-${width}`, ours: rates[at]!, ...against }));
}

export const durableResults = (): Promise<Result[]> =>
  withScratch(async (scratch) => {
    const field = await assemble(scratch);
    // The wide run goes first, since it warms everyone up the sooner.
    const wide = await compare(field, 64);
    return (await compare(field, 1)).flatMap((narrow, store) => [narrow, wide[store]!]);
  });
