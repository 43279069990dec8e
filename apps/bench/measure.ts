export interface Result {
  readonly name: string;
  readonly ours: number;
  readonly peer: number;
  readonly peerName: string;
  readonly unit: string;
  /** Above 1, we are ahead. */
  readonly ratio: number;
}

/** Does its work once, and gives one reading. */
export type Trial = () => number | Promise<number>;

export const median = (readings: readonly number[]): number =>
  readings.toSorted((a, b) => a - b)[readings.length >> 1]!;

/** Takes the trials in turn, round after round, so that a busy moment falls on all alike. The first round only warms up. */
export async function interleave(trials: readonly Trial[], rounds = 9): Promise<number[]> {
  const readings = trials.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, trial] of trials.entries()) {
      const reading = await trial();
      if (round > 0) readings[index]!.push(reading);
    }
  }
  return readings.map(median);
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const perSecond = async (count: number, work: () => unknown): Promise<number> =>
  (count * 1000) / (await milliseconds(work));

type Readings = Omit<Result, 'ratio'>;

export const moreIsBetter = (readings: Readings): Result => ({ ...readings, ratio: readings.ours / readings.peer });
export const lessIsBetter = (readings: Readings): Result => ({ ...readings, ratio: readings.peer / readings.ours });

/** For a figure that has a limit to keep under, and no peer. */
export const within = (name: string, ours: number, limit: number, unit: string): Result =>
  lessIsBetter({ name, ours, peer: limit, peerName: 'the target', unit });
