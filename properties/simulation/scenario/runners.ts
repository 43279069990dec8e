// Runners are processes of their own: they outlive the engine, die without a word, and are sometimes started twice.
import { isAgent, type Change, type Order, type Report } from '../../../core/attempt/index.ts';
import type { Machine } from '../../../core/machine/index.ts';
import { run } from '../../../core/run/index.ts';
import { work, type WorkInput } from '../../../core/work/index.ts';
import type { Part, Simulation } from '../index.ts';
import { failure, perform, treeFor, type Surroundings } from './agents.ts';

/** What the attempt's folder would hold. */
interface Folder {
  launched: number;
  runners: number;
  stopped: boolean;
  /** Set when its process starts. */
  tree: Change | null;
  report: Report | null;
}

const LIFE_MS = 120_000;
const inUse = new Error('A workspace is still in use.');

export class Runners implements Part {
  readonly #folders = new Map<string, Folder>();
  readonly #atWork = new Set<Order>();
  readonly #workspaces = new Set<string>();
  readonly #around: Surroundings;
  readonly #sim: Simulation;
  readonly #mostSlots: () => number;

  constructor(around: Surroundings, mostSlots: () => number) {
    this.#around = around;
    this.#sim = around.sim;
    this.#mostSlots = mostSlots;
  }

  launch(order: Order): Report | null {
    const folder = this.#folderOf(order.attempt);
    if (folder.launched === 0 && this.#sim.fault('failed launch', 0.03)) folder.stopped = true;
    if (folder.launched === 0 && folder.stopped) return failure(order.attempt, 'admission-failed');
    if (folder.launched > 0 && !this.#sim.fault('lost receipt', 0.3)) return null;
    const runner = `runner-${++folder.launched}`;
    folder.runners++;
    this.#sim.spawn(() => this.#run(order, folder, runner).finally(() => folder.runners--));
    return null;
  }

  stop({ attempt }: { attempt: string }): void {
    this.#folderOf(attempt).stopped = true;
  }

  inspect({ attempt, claimed }: { attempt: string; claimed: boolean }): Report | null {
    const { report, runners, tree } = this.#folderOf(attempt);
    if (report) return report;
    if (!claimed && tree === null) return failure(attempt, 'admission-failed');
    return runners > 0 ? null : failure(attempt, 'interrupted', tree);
  }

  tidy({ attempts }: { attempts: readonly string[] }): void {
    if (attempts.some((attempt) => this.#folderOf(attempt).runners > 0)) throw inUse;
    for (const attempt of attempts) this.#workspaces.delete(attempt);
  }

  unfinished(): string[] {
    const running = [...this.#folders].filter(([, { runners }]) => runners > 0);
    return [
      ...running.map(([attempt]) => `The runner of ${attempt} still lives.`),
      ...[...this.#workspaces].map((attempt) => `The workspace of ${attempt} is left behind.`),
    ];
  }

  async #run(order: Order, folder: Folder, runner: string): Promise<void> {
    const { attempt, item } = order;
    const sim = this.#sim;
    const tell = (input: WorkInput | Report, name: string, actor = 'runner'): ReturnType<Simulation['insist']> =>
      sim.insist((order.plan ? run : work) as Machine, item, input, { actor, eventId: `${attempt}:${name}` });
    const dies = (): boolean => sim.fault('killed runner', 0.02);

    await sim.time.sleep(sim.fault('slow start', 0.03) ? 100_000 : 100);
    if (folder.stopped || dies()) return;
    const claim = await tell({ type: 'claim', attempt, runner, until: sim.time.now + LIFE_MS }, runner);
    if (!claim.ok || dies()) return;

    const tree = this.#startProcess(order, folder);
    const silent = sim.fault('stale heartbeat', 0.05);
    if (silent) sim.spawn(() => tell({ type: 'silent', attempt }, 'silent', 'system'));
    await sim.time.sleep(sim.chance.span(200, silent ? 2 * LIFE_MS : 10_000));
    this.#atWork.delete(order);
    if (dies()) return;

    const cutShort = folder.stopped && sim.chance.odds(0.7);
    folder.report = cutShort ? failure(attempt, 'interrupted', tree) : perform(this.#around, order, tree);
    if (!dies()) await tell(folder.report, 'report');
  }

  /** These are judged by what really runs, whatever the tables believe. */
  #startProcess(order: Order, folder: Folder): Change {
    const sim = this.#sim;
    if (folder.tree !== null) sim.breach('one-launch-per-attempt', `${order.attempt} starts a second process.`);
    this.#atWork.add(order);
    this.#workspaces.add(order.attempt);

    // One that was given up may take a moment to end, and the order to stop it may still be on its way.
    const live = new Set(
      [...sim.streams(work), ...sim.streams(run)].flatMap(({ snapshot }) =>
        snapshot.context.attempts.filter(({ outcome }) => outcome !== 'stopped').map(({ id }) => id),
      ),
    );
    const wanted = [...this.#atWork].filter(({ attempt }) => live.has(attempt));
    const roles = wanted.map(({ role }) => role);
    if (roles.filter((role) => role === 'deploy').length > 1) sim.breach('limits-hold', 'Two deploys run at once.');
    if (roles.filter(isAgent).length > this.#mostSlots())
      sim.breach('limits-hold', 'More agents run than there are slots.');
    return (folder.tree = treeFor(this.#around, order));
  }

  #folderOf(attempt: string): Folder {
    const folder = this.#folders.get(attempt) ?? { launched: 0, runners: 0, stopped: false, tree: null, report: null };
    this.#folders.set(attempt, folder);
    return folder;
  }
}
