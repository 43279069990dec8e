// Supervised runs: a plan is submitted in the storm, and the owner decides whatever it asks.
import { host, type Stream } from '../../../core/engine/index.ts';
import { listRun, run, type RunReport, type RunSnapshot } from '../../../core/run/index.ts';
import { work } from '../../../core/work/index.ts';
import { needsPerson } from '../../../core/work/needs.ts';
import type { Part, Simulation } from '../index.ts';
import type { Runners } from './runners.ts';

const untilDone = { retries: Infinity };

export class Runs implements Part {
  readonly machines: Part['machines'];
  readonly #sim: Simulation;
  #toSubmit: number;
  #waiting = 0;

  constructor(sim: Simulation, runners: Runners) {
    this.#sim = sim;
    this.#toSubmit = sim.chance.pick([0, 0, 0, 1, 2]);
    const hosted = host(run, {
      launch: { run: (order) => runners.launch(order) as RunReport | null, retries: 1 },
      inspect: { run: (which) => runners.inspect(which) as RunReport | null, retries: 1 },
      stop: { run: (which) => runners.stop(which), ...untilDone },
      tidy: { run: (which) => runners.tidy(which), ...untilDone },
    });
    this.machines = [hosted];
  }

  stir(): void {
    const sim = this.#sim;
    if (this.#toSubmit > 0) this.#submit(`run${this.#toSubmit--}`);
    for (const stream of this.#open()) {
      const whim = sim.fault('whim', 0.05) && sim.chance.pick(sim.offered(stream, 'owner'));
      if (whim) sim.press(stream, whim, 'owner');
      else this.#help(stream);
    }
  }

  nudge(): void {
    const sim = this.#sim;
    for (const stream of this.#open()) this.#help(stream);
    // With no run left to cross it, the repair of a gate is the owner's to close.
    const untried = sim.streams(work).filter(({ snapshot }) => snapshot.state === 'verifying' && needsPerson(snapshot));
    for (const incident of untried) sim.press(incident, 'cancel', 'owner');
  }

  unfinished(): string[] {
    const open = this.#open().map(({ id, snapshot }) => `${id} is still ${snapshot.state}.`);
    return this.#waiting > 0 ? [...open, 'A plan is still being submitted.'] : open;
  }

  #open(): Stream<RunSnapshot>[] {
    return this.#sim.streams(run).filter(({ snapshot }) => listRun(snapshot).open);
  }

  #help(stream: Stream<RunSnapshot>): void {
    const offered = this.#sim.offered(stream, 'owner');
    const type = ['approve', 'answer', 'retry'].find((way) => offered.includes(way));
    if (type) this.#sim.press(stream, type, 'owner');
  }

  #submit(id: string): void {
    const sim = this.#sim;
    const phases = ['first', 'second']
      .slice(sim.chance.between(0, 1))
      .map((name) => ({ name, brief: name, gate: 'unit' }));
    const input = { type: 'submit', id, title: id, requestHash: '', phases } as const;
    this.#waiting++;
    sim.spawn(() =>
      sim.insist(run, id, input, { actor: 'owner', eventId: `submit:${id}` }).finally(() => this.#waiting--),
    );
  }
}
