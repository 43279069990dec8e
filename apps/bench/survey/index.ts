// Every route and command on a large site, against the same on a small one. It finds what to mend next.
import { lessIsBetter, median, within, type Result } from '../measure.ts';
import { withScratch } from '../scratch.ts';
import { serve } from '../site.ts';
import type { Case } from './cases.ts';
import { commandCases } from './commands.ts';
import { large, openEstate, settled, small, type Estate } from './estate.ts';
import { routeCases } from './routes.ts';

/** A case is repeated until it has had this many rounds, or this long. */
const [ROUNDS, ENOUGH_MS] = [5, 500];
const MOST_MEGABYTES = 250;

interface Reading {
  readonly ms: number;
  /** The most that the command has held, or else the collector so far. */
  readonly megabytes: number;
}

async function read(estate: Estate, prepare: Case): Promise<Reading> {
  const work = await prepare(estate);
  const began = performance.now();
  const own = await work();
  const ms = performance.now() - began;
  await settled(estate);
  return { ms, megabytes: (own ?? (await estate.used())).peakMegabytes };
}

const startUp: Case = async (estate) => {
  await estate.stop();
  return async () => {
    const serving = await serve(estate.scratch, estate);
    Object.assign(estate, serving);
    return serving.used();
  };
};

async function survey(name: string, prepare: Case, big: Estate, little: Estate): Promise<[Result, number]> {
  const [ours, peer]: [Reading[], Reading[]] = [[], []];
  const began = performance.now();
  while (ours.length < ROUNDS && performance.now() - began < ENOUGH_MS) {
    ours.push(await read(big, prepare));
    peer.push(await read(little, prepare));
  }
  const typical = (readings: Reading[]): number => median(readings.map(({ ms }) => ms));
  const megabytes = Math.max(...ours.map((reading) => reading.megabytes));
  const figures = [ours[0]!.ms, typical(ours), typical(peer), megabytes].map((value) => value.toFixed(1).padStart(9));
  console.error(...figures, name);
  const peerName = 'the small site';
  return [lessIsBetter({ name, ours: typical(ours), peer: typical(peer), peerName, unit: 'ms' }), megabytes];
}

export const surveyResults = (): Promise<Result[]> =>
  withScratch(async (scratch) => {
    const [big, little] = await Promise.all([openEstate(scratch, large), openEstate(scratch, small)]);
    const cases = { ...(await routeCases(little)), ...commandCases(), 'pawl serve': startUp };
    const rows: [Result, number][] = [];
    console.error(...['first ms', 'large ms', 'small ms', 'peak MB'].map((heading) => heading.padStart(9)));
    for (const [name, prepare] of Object.entries(cases)) rows.push(await survey(name, prepare, big, little));
    const peak = Math.max(...rows.map(([, megabytes]) => megabytes));
    return [...rows.map(([row]) => row), within('survey-memory', peak, MOST_MEGABYTES, 'MB')];
  });
