// Watches what reaches the disk and the adapters. It holds the tables to their rules, and the engine to its promises.
import type { Change, Commit, Entry, Hosted, Observer, Pending, Stream } from '../../core/engine/index.ts';
import { keyOf, routeOf } from '../../core/engine/outbox.ts';
import { audit, type Audit, type Breach, type Rule, type Standing } from '../../core/machine/check/index.ts';
import { deadlineOf, type Machine } from '../../core/machine/index.ts';
import type { Weather } from './weather.ts';

export interface Setting {
  readonly rules: readonly Rule[];
  readonly machines: readonly Hosted[];
  policy(): unknown;
  owed(): readonly Pending[];
}

/** Far more than any schedule needs, unless its tables keep each other going. */
const MOST_COMMITS = 20_000;

export class Referee {
  /** Each stream as the disk has it. */
  readonly streams = new Map<string, Stream>();
  commits = 0;
  #commitsAtLastRest = 0;
  readonly #answered = new Set<string | null>();
  readonly #decided = new WeakMap<Entry, { change: Change; policy: unknown }>();
  readonly #machines: ReadonlyMap<string, Machine>;
  readonly #audit: Audit;
  readonly #weather: Weather;
  readonly #setting: Setting;

  constructor(weather: Weather, setting: Setting) {
    this.#weather = weather;
    this.#setting = setting;
    this.#audit = audit(setting.rules);
    this.#machines = new Map(setting.machines.map(({ machine }) => [machine.name, machine]));
  }

  /** History does not keep the policy, and it may change on the way to the disk, so it is noted as a step is taken. */
  readonly observer: Observer = {
    commands: (change) => (this.#decided.set(change.entry, { change, policy: this.#setting.policy() }), []),
    handlers: {},
  };

  committed({ stream, entry }: Commit): void {
    const { change, policy } = this.#decided.get(entry)!;
    const { event, eventId, from, to } = entry;
    const machine = this.#machines.get(stream.machine)!;
    this.streams.set(stream.id, stream);
    this.#answered.add(eventId);
    if (++this.commits === MOST_COMMITS) this.#weather.breach('everything-settles', 'The commits never end.');
    this.#weather.note(`${stream.id}: ${event.actor} ${event.type}${from === to ? '' : ` → ${to}`}`);

    if (this.#machines.has(event.actor)) this.#checkTurn(eventId, `The letter "${event.type}" to ${stream.id}`);
    if (event.actor === 'clock' && event.at < (deadlineOf(machine, change.before)?.at ?? Infinity)) {
      this.#weather.breach('deadlines-are-kept', `"${event.type}" was sent to ${stream.id} before its time.`);
    }
    const stamped = { ...event, revision: stream.revision - 1, policy: policy ?? machine.table.policy };
    const step = { stream: stream.id, machine, event: stamped, before: change.before, after: stream.snapshot };
    this.#report(this.#audit.step({ ...step, effects: change.effects, refusal: null, repeated: false }));
  }

  carryingOut(type: string, key: string): void {
    this.#checkTurn(key, `The command "${type}"`);
    if (this.#answered.has(key)) {
      this.#weather.breach('replay-is-idempotent', `"${type}" (${key}) is carried out after its answer was stored.`);
    }
  }

  acknowledged({ id, revision }: Stream): void {
    if ((this.streams.get(id)?.revision ?? 0) >= revision) return;
    this.#weather.breach(
      'concurrent-updates-survive',
      `Revision ${revision} of ${id} was acknowledged, but not stored.`,
    );
  }

  /** Call it whenever nothing is running. It judges each new state in which nothing is owed. */
  lull(): void {
    if (this.commits === this.#commitsAtLastRest || this.#setting.owed().length > 0) return;
    this.#commitsAtLastRest = this.commits;
    this.#report(this.#audit.atRest([...this.streams.values()].map((stream) => this.standingOf(stream))));
  }

  standingOf({ id, machine: name, snapshot }: Stream): Standing {
    const machine = this.#machines.get(name)!;
    const policy = this.#setting.policy() ?? machine.table.policy;
    return { id, machine, snapshot, at: this.#weather.time.now, policy };
  }

  /** An effect is delivered only while it is the first that is owed on its route. */
  #checkTurn(key: string | null, what: string): void {
    const owed = this.#setting.owed();
    const effect = owed.find((pending) => keyOf(pending) === key);
    if (effect && owed.find((pending) => routeOf(pending) === routeOf(effect)) === effect) return;
    const wrong = effect ? 'has overtaken an earlier effect' : 'is not in the outbox';
    this.#weather.breach('effects-keep-their-order', `${what} (${key}) ${wrong}.`);
  }

  #report(breaches: readonly Breach[]): void {
    for (const { rule, complaint } of breaches) this.#weather.breach(rule, complaint);
  }
}
