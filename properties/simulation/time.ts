// Simulated time. Nothing waits: the next thing due is simply done, and what it sets off runs out before the one after.
import * as Clock from 'effect/Clock';
import * as Context from 'effect/Context';
import * as Duration from 'effect/Duration';
import * as Effect from 'effect/Effect';
import * as Scheduler from 'effect/Scheduler';

interface Appointment {
  readonly at: number;
  readonly act: () => void;
}

/** Resolves once every promise that can settle without time passing has. */
const quiet = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** Fibers take their turns as promises do, so they too have all run by the time that it is quiet. */
const scheduler = new Scheduler.MixedScheduler('async', (task) => {
  let wanted = true;
  void Promise.resolve().then(() => wanted && task());
  return () => void (wanted = false);
});

export class Time {
  /** What a sleep counts. It never jumps. */
  elapsed = 0;
  #offset: number;
  /** Latest first. Of two for one instant, the one made first is kept first. */
  readonly #diary: Appointment[] = [];

  constructor(start = 1_800_000_000_000) {
    this.#offset = start;
  }

  /** The wall clock. */
  get now(): number {
    return this.#offset + this.elapsed;
  }

  /** Sets the wall clock forwards or back, as a suspended laptop or a time server does. No sleep notices. */
  jump(ms: number): void {
    this.#offset += ms;
  }

  /** Returns the way to call it off. */
  after(ms: number, act: () => void): () => void {
    const appointment = { at: this.elapsed + ms, act };
    this.#diary.splice(this.#diary.findLastIndex(({ at }) => at > appointment.at) + 1, 0, appointment);
    return () => {
      const index = this.#diary.lastIndexOf(appointment);
      if (index >= 0) this.#diary.splice(index, 1);
    };
  }

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => this.after(ms, resolve));
  }

  /** Lets this much time pass. `between` is called each time that all is quiet, and may end it early by giving true. */
  async pass(ms: number, between?: () => boolean): Promise<void> {
    const end = this.elapsed + ms;
    for (await quiet(); !between?.(); await quiet()) {
      const next = this.#diary.at(-1);
      if (next === undefined || next.at > end) return void (this.elapsed = end);
      this.#diary.pop();
      this.elapsed = next.at;
      next.act();
    }
  }

  /** What puts an engine on this time. Once `alive` gives false, none of its sleeps ends. */
  services(alive = (): boolean => true): Context.Context<never> {
    const millis = (): number => this.now;
    const nanos = (): bigint => BigInt(this.now) * 1_000_000n;
    const monotonic = (): bigint => BigInt(this.elapsed) * 1_000_000n;
    const clock: Clock.Clock = {
      currentTimeMillisUnsafe: millis,
      currentTimeMillis: Effect.sync(millis),
      currentTimeNanosUnsafe: nanos,
      currentTimeNanos: Effect.sync(nanos),
      monotonicTimeNanosUnsafe: monotonic,
      monotonicTimeNanos: Effect.sync(monotonic),
      sleep: (duration) =>
        Effect.callback((resume) =>
          Effect.sync(this.after(Math.ceil(Duration.toMillis(duration)), () => alive() && resume(Effect.void))),
        ),
    };
    return Context.add(Context.make(Clock.Clock, clock), Scheduler.Scheduler, scheduler);
  }
}
