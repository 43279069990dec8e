// One process that runs the production engine, from its start to its crash. Every call that leaves it can go wrong.
import { openEngine, type Engine, type EngineOptions, type Handler, type Journal } from '../../core/engine/index.ts';
import type { Disk } from './disk.ts';
import type { Referee } from './referee.ts';
import type { Weather } from './weather.ts';

export type Hosting = Required<Pick<EngineOptions, 'machines' | 'observers' | 'policy'>>;

const store = { slow: 'slow store', failing: 'failing store', lost: 'lost answer from the store', odds: 0.002 };
const adapter = { slow: 'slow adapter', failing: 'failing adapter', lost: 'lost answer from an adapter', odds: 0.05 };
type Edge = typeof store;

const never = (): Promise<never> => new Promise(() => {});
const refused = new Error('The call failed.');
const lost = new Error('The answer was lost.');
/** These mean a mistake in the program, where any other error may be the weather's. */
const bugs = [TypeError, RangeError, ReferenceError];

export class Life {
  /** Null until it has started. */
  engine: Engine | null = null;
  alive = true;
  /** Each is called when it crashes. */
  readonly mourners = new Set<() => void>();
  readonly #weather: Weather;

  constructor(weather: Weather) {
    this.#weather = weather;
  }

  async start({ machines, observers, policy }: Hosting, disk: Disk, referee: Referee): Promise<void> {
    const expose = <T extends { handlers: Readonly<Record<string, Handler>> }>(owner: T): T => {
      const handlers = Object.entries(owner.handlers).map(([type, own]) => [type, this.#handler(type, own, referee)]);
      return { ...owner, handlers: Object.fromEntries(handlers) };
    };
    this.engine = await openEngine({
      store: this.#journal(disk),
      machines: machines.map(expose),
      observers: [...observers.map(expose), referee.observer],
      policy,
      services: this.#weather.time.services(() => this.alive),
      onError: (error, doing) => this.failed(error, doing),
    });
  }

  crash(): void {
    if (!this.alive) return;
    this.alive = false;
    for (const mourn of this.mourners) mourn();
  }

  failed(error: Error, doing: string): void {
    if (bugs.some((bug) => error instanceof bug)) this.#weather.breach('nothing-throws', `${doing}: ${error.stack}`);
    else this.#weather.note(`failed ${doing}: ${error.message}`);
  }

  #journal(disk: Disk): Journal {
    const through =
      <Arguments extends unknown[], A>(method: (...args: Arguments) => Promise<A>) =>
      (...args: Arguments): Promise<A> =>
        this.#call(store, () => method.apply(disk, args));
    return {
      load: through(disk.load),
      commit: through(disk.commit),
      hasEvent: through(disk.hasEvent),
      pending: through(disk.pending),
      timers: through(disk.timers),
      acknowledge: (pending) => this.alive && disk.acknowledge(pending),
    };
  }

  #handler(type: string, handler: Handler, referee: Referee): Handler {
    const run: Handler['run'] = (data, delivery) => {
      if (this.alive) referee.carryingOut(type, delivery.key);
      return this.#call(adapter, async () => {
        delivery.signal.throwIfAborted();
        this.#weather.note(`${delivery.stream}: does ${type}`);
        if (this.#weather.fault('doubled command', 0.05)) await handler.run(data, delivery);
        return handler.run(data, delivery);
      });
    };
    return { ...handler, run };
  }

  /** The way out and the way back may each take long, or be where the process dies. A dead one's calls never end. */
  async #call<A>(edge: Edge, work: () => Promise<A>): Promise<A> {
    if (this.#strikes(edge.slow, 0.03)) await this.#dawdle();
    if (this.#dies()) return never();
    if (this.#strikes(edge.failing, edge.odds * 3)) throw refused;
    const answer = await work();
    if (this.#strikes(edge.slow, 0.03)) await this.#dawdle();
    if (this.#dies()) return never();
    if (this.#strikes(edge.lost, edge.odds)) throw lost;
    return answer;
  }

  #strikes(fault: string, odds: number): boolean {
    return this.alive && this.#weather.fault(fault, odds);
  }

  #dawdle(): Promise<void> {
    return this.#weather.time.sleep(this.#weather.chance.span(1, 40_000));
  }

  #dies(): boolean {
    // A run that has failed must end, even if its tables would go on for ever without time passing.
    if (this.#weather.breaches.length > 0 || this.#strikes('crash', 0.004)) this.crash();
    return !this.alive;
  }
}
