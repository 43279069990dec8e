// A monitor that reports, repeats itself and dies, a supervisor who triages, and the owner at the ladder.
import { host, type Handler, type Hosted } from '../../../core/engine/index.ts';
import type { Complaint } from '../../../core/machine/check/index.ts';
import { aliveSince, liveness, signal } from '../../../core/signal/index.ts';
import { MINUTE_MS } from '../../../core/time.ts';
import { ladder, LADDER, question } from '../../../core/trust/index.ts';
import { work, type WorkInput } from '../../../core/work/index.ts';
import type { Listen } from '../../../core/work/monitored/effects.ts';
import { plainObservation } from '../../rules/worlds/matters.ts';
import type { Part, Simulation } from '../index.ts';

const MONITOR = 'prom';
const asMonitor = { actor: 'monitor' };

export class Monitors implements Part {
  readonly machines: readonly Hosted[];
  readonly #sim: Simulation;
  /** Most runs have none, and so stay short. */
  readonly #signals: readonly string[];
  readonly #threshold: number | null;
  /** The occurrences of each signal that have been sent. */
  readonly #sent = new Map<string, number>();
  readonly #remedied = new Set<string>();
  #unanswered = 0;

  constructor(sim: Simulation) {
    this.#sim = sim;
    this.#signals = sim.chance.odds(0.35) ? ['sig-a', 'sig-b', 'sig-c'] : [];
    this.#threshold = sim.chance.pick([null, 1, 2]);
    const remediate = { run: (order: { question: string }) => this.#remediate(order.question), retries: Infinity };
    this.machines = [host(signal, {}), host(liveness, {}), host(ladder, {}), host(question, { remediate })];
  }

  readonly listen: Handler<Listen, WorkInput> = {
    retries: Infinity,
    run: ({ ticket, since }) => {
      const known = this.#sim.streams(liveness)[0]?.snapshot.context;
      return { type: 'listened', ticket, aliveMs: known ? aliveSince(known, since) : null, firingAt: null };
    },
  };

  stir(): void {
    const sim = this.#sim;
    const { chance } = sim;
    if (this.#signals.length === 0) return;
    if (chance.odds(0.5)) this.#report(chance.pick(this.#signals)!);
    if (!sim.fault('dead monitor', 0.3)) this.#beat();

    const incidents = sim.streams(work).filter(({ snapshot }) => snapshot.context.monitored !== null);
    for (const stream of sim.streams(signal).filter(() => chance.odds(0.25))) {
      const incident = chance.pick(incidents)?.id;
      const input =
        incident && chance.odds(0.5)
          ? ({ type: 'join', incident, title: '' } as const)
          : ({ type: 'open-incident', title: '' } as const);
      sim.spawn(() => sim.send(signal, stream.id, input, { actor: 'supervisor' }));
    }
    for (const { id } of incidents.filter(() => chance.odds(0.5))) {
      const input = chance.pick<WorkInput>([
        { type: 'decide' },
        { type: 'ask' },
        { type: 'ask-remedy', remedy: 'restart' },
      ]);
      sim.spawn(() => sim.send(work, id, input, { actor: 'supervisor' }));
    }
    const stream = chance.pick([...sim.streams(question), ...sim.streams(ladder), ...sim.streams(signal)]);
    const type = stream && chance.pick(sim.offered(stream, 'owner'));
    if (type && sim.fault('whim', 0.3)) sim.press(stream, type, 'owner');
  }

  nudge(): void {
    const sim = this.#sim;
    const verifying = sim.streams(work).filter(({ snapshot }) => snapshot.state === 'verifying');
    const watches = verifying.flatMap(({ snapshot }) => snapshot.context.monitored?.watch ?? []);
    // Until a clock that was set back has caught up, old occurrences look like regressions, and no watch can end.
    const seen = sim.streams(signal).map(({ snapshot }) => snapshot.context.tally.lastSeen);
    const ahead = Math.max(...seen, ...watches.map(({ since }) => since)) - sim.time.now;
    if (ahead > 0) sim.time.jump(ahead);
    if (watches.some(({ listenAt }) => listenAt)) this.#beat();
    if (sim.streams(ladder)[0]?.snapshot.state === 'held')
      sim.spawn(() => sim.send(ladder, LADDER, { type: 'allow-fixes' }, { actor: 'owner' }));
    for (const { id } of sim.streams(question).filter(({ snapshot }) => snapshot.state === 'open')) {
      sim.spawn(() => sim.send(question, id, { type: 'answer', choice: 'yes' }, { actor: 'owner' }));
    }
  }

  unfinished(): Complaint[] {
    const sim = this.#sim;
    const counts = new Map(sim.streams(signal).map(({ id, snapshot }) => [id, snapshot.context.tally.count]));
    return [
      this.#unanswered > 0 && 'The monitor still waits for an answer.',
      ...[...this.#sent].map(([id, sent]) => counts.get(id) !== sent && `${id} counts ${counts.get(id)} of ${sent}.`),
      ...sim
        .streams(question)
        .map(({ id, snapshot: { state } }) => ['open', 'remediating'].includes(state) && `${id} is still ${state}.`),
    ];
  }

  #beat(): void {
    this.#sim.spawn(() => this.#sim.send(liveness, MONITOR, { type: 'beat', withinMs: MINUTE_MS }, asMonitor));
  }

  #report(id: string): void {
    const sim = this.#sim;
    const number = (this.#sent.get(id) ?? 0) + 1;
    this.#sent.set(id, number);
    const happenedAt = sim.time.now - (sim.fault('late report', 0.3) ? sim.chance.span(1_000, 1e7) : 0);
    const observation = { ...plainObservation, happenedAt, severity: sim.chance.pick([1, 2, 2, 3]) };
    const input = {
      type: 'observed',
      id,
      monitor: MONITOR,
      fingerprint: id,
      observation,
      escape: null,
      threshold: this.#threshold,
    } as const;
    this.#unanswered++;
    sim.spawn(() =>
      sim.insist(signal, id, input, { ...asMonitor, eventId: `${id}:${number}` }).finally(() => this.#unanswered--),
    );
  }

  async #remediate(id: string): Promise<{ type: 'remedied'; ok: boolean; detail: string }> {
    const sim = this.#sim;
    const { ok } = await sim.insist(question, id, { type: 'remedy-claimed' }, { actor: 'system' });
    if (ok && this.#remedied.has(id)) sim.breach('within-authority', `The remediation of ${id} is run twice.`);
    if (ok) this.#remedied.add(id);
    return { type: 'remedied', ok, detail: '' };
  }
}
