// What runs by itself for each monitor: its probe, the following of its journal, or the check of its health.
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Monitor } from '../../../adapters/config/index.ts';
import { followJournal, type Position, type Report } from '../../../adapters/monitors/index.ts';
import { checkHealth } from '../../../adapters/probe/index.ts';
import { jot, readJson } from '../../runner/files.ts';
import type { Running } from '../hub.ts';
import { surroundings } from '../releases/production.ts';
import type { Intake } from './intake.ts';
import { livenessId } from './names.ts';
import { isFollowed, patienceOf, runProbe, type JournalMonitor } from './source.ts';

export interface Round {
  readonly name: string;
  /** It is started afresh when this changes. */
  readonly setting: unknown;
  readonly everyMs: number;
  run(signal: AbortSignal): Promise<void>;
  /** Hears why a run failed, or null when one went well. */
  tell(error: unknown): void;
}

const FOLLOW_AGAIN_MS = 10_000;

/** Runs never overlap: one that overruns puts off the next. */
export async function repeat({ everyMs, run, tell }: Round, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const next = performance.now() + everyMs;
    await run(signal).then(
      () => tell(null),
      (error) => signal.aborted || tell(error),
    );
    await sleep(Math.max(next - performance.now(), 1), undefined, { signal }).catch(() => {});
  }
}

/** Run by several seats, a probe would count each failure several times. One without a setting is each seat's own. */
function onOneSeat(seats: Running['seats'], round: Round): Round {
  if (!seats || round.setting === null) return round;
  const duty = `${round.name} ${(round.setting as Partial<Monitor>).id ?? ''}`;
  return { ...round, run: async (signal) => ((await seats.claim(duty)) ? round.run(signal) : undefined) };
}

/** Keeps exactly the rounds that the config calls for running, until the collector closes. */
export function keepRounds({ settings, seats, closing, defer }: Running, wanted: () => readonly Round[]): void {
  const running = new Map<string, { stop: AbortController; done: Promise<void> }>();
  const keyOf = ({ name, setting }: Round): string => JSON.stringify([name, setting]);
  let stopped: Promise<unknown> = Promise.resolve();

  function match(rounds: readonly Round[]): Promise<unknown> {
    const keys = new Set(rounds.map(keyOf));
    for (const [key, { stop, done }] of running) {
      if (keys.has(key)) continue;
      stop.abort();
      running.delete(key);
      stopped = Promise.all([stopped, done]);
    }
    for (const round of rounds.filter((candidate) => !running.has(keyOf(candidate)))) {
      const stop = new AbortController();
      running.set(keyOf(round), { stop, done: stopped.then(() => repeat(onOneSeat(seats, round), stop.signal)) });
    }
    return stopped;
  }

  void match(wanted());
  settings.onChange(() => closing.aborted || match(wanted()));
  defer(() => match([]));
}

export function roundsOf(hub: Running, intake: Intake, monitor: Monitor, tell: Round['tell']): Round[] {
  const { current } = hub.settings;
  const round = (name: string, everyMs: number, run: Round['run']): Round => ({
    name,
    setting: monitor,
    everyMs,
    run,
    tell,
  });

  if (monitor.kind === 'probe') {
    const probing = round('probe', monitor.every, async (signal) => {
      await intake.take(monitor, await runProbe(current(), monitor, signal));
      await intake.beat(monitor);
    });
    return [probing];
  }

  const { health } = monitor;
  const checking =
    health &&
    round('health', patienceOf(monitor)! / 3, async (signal) => {
      const { healthy, detail } = await checkHealth(health, surroundings(current(), { env: {} }, signal));
      if (!healthy) throw new Error(detail);
      await intake.beat(monitor);
    });
  const following =
    isFollowed(monitor) && round('follow', FOLLOW_AGAIN_MS, (signal) => follow(hub, intake, monitor, tell, signal));
  return [checking || [], following || []].flat();
}

async function follow(
  hub: Running,
  intake: Intake,
  monitor: JournalMonitor,
  tell: Round['tell'],
  signal: AbortSignal,
): Promise<void> {
  const { home, file } = hub.settings.current();
  const cursor = `${livenessId(monitor.id)}.cursor.json`;
  const cursorFile = join(home, cursor);
  // The follower may move to another seat, which must go on from the same place.
  const keep = async (position: Position): Promise<void> =>
    hub.seats ? hub.seats.remember(cursor, position) : jot(cursorFile, position);
  const from = (await hub.seats?.recall<Position>(cursor)) ?? readJson<Position>(cursorFile) ?? { since: Date.now() };
  await keep(from);

  async function store(reports: readonly Report[], reached: Position | null): Promise<void> {
    await intake.take(monitor, { reports });
    if (reached) await keep(reached);
  }

  // A follower that stays up is alive. One that fails does so at once, and so never gives a sign of life.
  const pulse = setInterval(() => void intake.beat(monitor).then(() => tell(null), tell), patienceOf(monitor)! / 3);
  try {
    const { argv = ['journalctl'], units, priority } = monitor;
    await followJournal({ argv, units, priority, from, cwd: dirname(file), signal, store, skip: tell });
  } finally {
    clearInterval(pulse);
  }
}
