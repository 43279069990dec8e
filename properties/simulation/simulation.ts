// The production engine and real tables, on simulated time, under faults that one seed decides. It knows no domain.
import type { Hosted, Observer, Sender, Sent, Stream } from '../../core/engine/index.ts';
import type { Breach, Complaint, Rule } from '../../core/machine/check/index.ts';
import { madeUp } from '../../core/machine/check/solo.ts';
import { actions, type AnyEvent, type Machine, type Snapshot, type Unstamped } from '../../core/machine/index.ts';
import { Disk } from './disk.ts';
import { Life, type Hosting } from './life.ts';
import { Referee } from './referee.ts';
import { Weather } from './weather.ts';

/** A piece of the world: tables with their stand-in adapters, or someone who acts on them. */
export interface Part {
  readonly machines?: readonly Hosted[];
  readonly observers?: readonly Observer[];
  policy?(): unknown;
  /** Called at random moments of the storm, to do whatever it likes. */
  stir?(): void;
  /** Called now and then once the storm is over, to do what finishing needs of it. */
  nudge?(): void;
  /** What has yet to end, or has leaked. A run passes once no part has a complaint. */
  unfinished?(): readonly Complaint[];
}

export interface Scenario {
  readonly rules: readonly Rule[];
  parts(simulation: Simulation): readonly Part[];
}

export interface Run {
  readonly seed: number;
  /** Empty if it passed. */
  readonly breaches: readonly Breach[];
  readonly trace: readonly string[];
  readonly faults: ReadonlyMap<string, number>;
  readonly commits: number;
}

const ROUND_MS = 15_000;
const MOST_ROUNDS = 1_000;
const samples = new WeakMap<object, object[]>();

export const simulate = (scenario: Scenario, seed: number): Promise<Run> => new Simulation(scenario, seed).run();

export class Simulation extends Weather {
  readonly #seed: number;
  readonly #disk = new Disk(this, (commit) => this.#referee.committed(commit));
  readonly #parts: readonly Part[];
  readonly #hosting: Hosting;
  readonly #referee: Referee;
  #life = new Life(this);

  constructor(scenario: Scenario, seed: number) {
    super(seed);
    this.#seed = seed;
    const parts = (this.#parts = scenario.parts(this));
    this.#hosting = {
      machines: parts.flatMap(({ machines = [] }) => machines),
      observers: parts.flatMap(({ observers = [] }) => observers),
      policy: () => parts.find(({ policy }) => policy)?.policy!(),
    };
    this.#referee = new Referee(this, { ...this.#hosting, rules: scenario.rules, owed: () => this.#disk.owed });
  }

  /** A table's streams, as the disk has them. */
  streams<State extends string, Context>({ name }: Machine<State, Context>): Stream<Snapshot<State, Context>>[] {
    return [...this.#referee.streams.values()].filter(({ machine }) => machine === name) as never;
  }

  /** Starts something that goes on by itself, as another process does. */
  spawn(work: () => Promise<unknown>): void {
    work().catch((error: Error) => this.breach('nothing-throws', String(error.stack)));
  }

  /** Sends from outside, once. Null is no answer, which says nothing of whether it arrived. */
  async send<Event extends AnyEvent>(
    machine: Machine<string, unknown, Event>,
    id: string,
    input: NoInfer<Unstamped<Event>>,
    sender: Sender,
  ): Promise<Sent | null> {
    const life = this.#life;
    const { engine } = life;
    if (!life.alive || engine === null || this.fault('lost request', 0.05)) return null;
    const ask = (): Promise<Sent | null> =>
      new Promise((resolve) => {
        const end = (sent: Sent | null = null): void => (life.mourners.delete(end), resolve(sent));
        life.mourners.add(end);
        engine
          .send(machine, id, input, sender)
          .then(end, (error: Error) => (life.failed(error, `sending to ${id}`), end()));
      });
    if (this.fault('doubled request', 0.05)) void ask();
    const sent = life.alive ? await ask() : null;
    if (sent?.ok) this.#referee.acknowledged(sent.stream);
    return this.fault('lost response', 0.05) ? null : sent;
  }

  /** Sends until there is an answer. */
  async insist<Event extends AnyEvent>(...request: Parameters<typeof this.send<Event>>): Promise<Sent> {
    for (let pauseMs = 500; ; pauseMs = Math.min(pauseMs * 2, ROUND_MS)) {
      const sent = await this.send(...request);
      if (sent) return sent;
      await this.time.sleep(pauseMs);
    }
  }

  offered(stream: Stream, actor: string): string[] {
    const { machine, snapshot, at, policy } = this.#referee.standingOf(stream);
    const stamp = { actor, at, policy };
    return actions(machine, snapshot, stamp);
  }

  /** Presses a button as a page would: once, with the revision that was seen. The input is made up from its schema. */
  press(stream: Stream, type: string, actor: string): void {
    const { machine } = this.#referee.standingOf(stream);
    const spec = machine.table.events[type]!;
    const inputs = samples.get(spec) ?? madeUp(type, spec.schema);
    samples.set(spec, inputs);
    const input = { ...this.chance.pick(inputs), type };
    this.spawn(() => this.send(machine, stream.id, input, { actor, revision: stream.revision }));
  }

  /** A storm, in which the rules must hold; then a calm, in which everything must also end. */
  async run(): Promise<Run> {
    this.#boot();
    for (let moments = this.chance.between(5, 30); moments > 0 && this.breaches.length === 0; moments--) {
      for (const part of this.#parts) part.stir?.();
      if (this.fault('clock jump', 0.05)) this.time.jump(this.chance.pick([1, -1]) * this.chance.span(1_000, 2e8));
      await this.#pass(this.chance.span(100, 30_000));
    }
    this.stormy = false;
    this.note('the storm is over');
    await this.#settle();
    const { breaches, trace, faults } = this;
    return { seed: this.#seed, breaches, trace, faults, commits: this.#referee.commits };
  }

  #boot(): void {
    const life = (this.#life = new Life(this));
    life.mourners.add(() => {
      this.#disk.crash();
      this.time.after(this.chance.span(100, 90_000), () => this.#boot());
    });
    this.note('the engine starts');
    life.start(this.#hosting, this.#disk, this.#referee).catch((error: Error) => {
      life.failed(error, 'starting');
      life.crash();
    });
  }

  #pass(ms: number): Promise<void> {
    return this.time.pass(ms, () => (this.#referee.lull(), this.breaches.length > 0));
  }

  async #settle(): Promise<void> {
    for (let round = 0; this.breaches.length === 0; round++) {
      const before = this.#referee.commits;
      for (const part of this.#parts) part.nudge?.();
      await this.#pass(ROUND_MS);
      const left = this.#unfinished();
      if (left.length === 0) return;
      if (round === MOST_ROUNDS) return this.breach('everything-settles', left.join(' '));
      if (this.#referee.commits === before) await this.#skipToDeadline();
    }
  }

  #unfinished(): string[] {
    const owed = this.#disk.owed.map(({ stream, effect }) => `${stream} still owes "${effect.type}".`);
    const complaints = this.#parts.flatMap((part) => part.unfinished?.() ?? []);
    return [...owed, ...complaints].filter((complaint) => typeof complaint === 'string');
  }

  /** Waiting out a day, one sweep at a time, would show nothing more. */
  async #skipToDeadline(): Promise<void> {
    const soonest = Math.min(...(await this.#disk.timers()).map(({ dueAt }) => dueAt));
    if (soonest < Infinity) this.time.jump(Math.max(0, soonest - this.time.now));
  }
}
