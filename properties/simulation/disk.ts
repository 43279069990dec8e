// The store under a simulated engine. It outlives each crash, and keeps no more of the port's promises than it must.
import { memoryJournal } from '../../adapters/memory/index.ts';
import { StoreError, type Commit, type Journal, type Pending } from '../../core/engine/index.ts';
import { keyOf } from '../../core/engine/outbox.ts';
import type { Weather } from './weather.ts';

const full = new StoreError('store-unavailable', 'The disk is full.');

export class Disk implements Journal {
  readonly #journal = memoryJournal();
  /** Acknowledgements that a crash would lose. */
  readonly #unwritten = new Map<string, Pending>();
  /** The effects on disk, in the order of their commits. */
  readonly #written = new Map<string, Pending>();
  #fullUntil = 0;
  readonly #weather: Weather;
  readonly #onCommit: (commit: Commit) => void;

  constructor(weather: Weather, onCommit: (commit: Commit) => void) {
    this.#weather = weather;
    this.#onCommit = onCommit;
  }

  /** The effects that have yet to be delivered. */
  get owed(): Pending[] {
    return [...this.#written].flatMap(([key, pending]) => (this.#unwritten.has(key) ? [] : [pending]));
  }

  crash(): void {
    this.#unwritten.clear();
  }

  async commit(commit: Commit): ReturnType<Journal['commit']> {
    const { time, chance } = this.#weather;
    if (this.#weather.fault('full disk', 0.004)) this.#fullUntil = time.elapsed + chance.span(100, 120_000);
    if (time.elapsed < this.#fullUntil) throw full;

    for (const [key, pending] of this.#unwritten) {
      this.#journal.acknowledge(pending);
      this.#written.delete(key);
    }
    this.#unwritten.clear();

    const outcome = await this.#journal.commit(commit);
    if (outcome !== 'committed') return outcome;
    this.#onCommit(commit);
    for (const pending of commit.outbox) this.#written.set(keyOf(pending), pending);
    return outcome;
  }

  acknowledge(pending: Pending): void {
    this.#unwritten.set(keyOf(pending), pending);
  }

  async load(id: string): ReturnType<Journal['load']> {
    const isOwed = this.#owedNow();
    const stored = await this.#journal.load(id);
    return stored && { ...stored, outbox: stored.outbox.filter(isOwed) };
  }

  async pending(): ReturnType<Journal['pending']> {
    const isOwed = this.#owedNow();
    return (await this.#journal.pending()).filter(isOwed);
  }

  readonly hasEvent = this.#journal.hasEvent;
  readonly timers = this.#journal.timers;

  #owedNow(): (pending: Pending) => boolean {
    const acknowledged = new Set(this.#unwritten.keys());
    return (pending) => !acknowledged.has(keyOf(pending));
  }
}
