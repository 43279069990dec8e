import { lap, lifecycle, plainRows, type Job } from '../lifecycle.ts';

export interface Contender {
  readonly name: string;
  /** Takes a new item once round the lifecycle. Each step is on disk before the next is taken. */
  lap(id: string): Promise<Job>;
  /** Waits for whatever goes on after the last lap has answered. */
  settle?(): Promise<void>;
}

export interface Position {
  readonly state: string;
  readonly job: Job;
}

/** Each contender's effects end here, and it is held to having carried out each one once. */
export const effects = { count: 0 };

/** The lap as a workflow. A transition and its effect share one checkpoint, which is the least that a peer can do. */
export async function workflow(checkpoint: (name: string, step: () => Position) => Promise<Position>): Promise<Job> {
  let position: Position = { state: lifecycle.initial.state, job: lifecycle.initial.context };
  for (const { type } of lap) position = await checkpoint(type, () => advance(position, type));
  return position.job;
}

function advance({ state, job }: Position, type: string): Position {
  const { to, guard, update, effect } = plainRows.find(({ from, on }) => from === state && on === type)!;
  if (guard && !guard(job)) throw new Error('Refused.');
  const next = update?.(job) ?? job;
  if (effect?.(next)) effects.count++;
  return { state: to, job: next };
}
