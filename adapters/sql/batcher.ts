import { type Commit, type Pending, StoreError } from '../../core/engine/store.ts';
import type { Outcome } from './writes.ts';

export interface Transactor {
  /** Writes all of it or none, in one transaction. With no commit among it, it does not wait for the disk. */
  write(commits: readonly Commit[], acknowledged: readonly Pending[]): Promise<Outcome[]>;
}

/** A fault of the database as a whole, which no one commit can have caused. */
export class Outage extends StoreError {}

interface Waiting {
  readonly commit: Commit;
  readonly resolve: (outcome: Outcome) => void;
  readonly reject: (error: unknown) => void;
}

/** How long an acknowledgement waits for a commit to travel with. */
const ACKNOWLEDGE_WITHIN_MS = 100;

const keyOf = ({ stream, revision, index }: Pending): string => `${revision}:${index}:${stream}`;

/** Gathers the commits of one turn of the event loop into one transaction, and so one sync. */
export class Batcher {
  readonly #database: Transactor;
  readonly #acknowledged = new Map<string, Pending>();
  #waiting: Waiting[] = [];
  #writing: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  constructor(database: Transactor) {
    this.#database = database;
  }

  commit(commit: Commit): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ commit, resolve, reject }) === 1) setImmediate(() => void this.#flush());
    });
  }

  acknowledge(pending: Pending): void {
    this.#acknowledged.set(keyOf(pending), pending);
    this.#timer ??= setTimeout(() => void this.drain(), ACKNOWLEDGE_WITHIN_MS).unref();
  }

  /** True until the acknowledgement is written, and the effect is gone from the table. */
  isAcknowledged(pending: Pending): boolean {
    return this.#acknowledged.has(keyOf(pending));
  }

  /** Writes all that waits. */
  drain(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#flush();
  }

  #flush(): Promise<void> {
    return (this.#writing = this.#writing.then(() => this.#write(this.#waiting.splice(0))));
  }

  async #write(batch: readonly Waiting[]): Promise<void> {
    const acknowledged = [...this.#acknowledged];
    if (batch.length + acknowledged.length === 0) return;
    try {
      const outcomes = await this.#database.write(
        batch.map(({ commit }) => commit),
        acknowledged.map(([, pending]) => pending),
      );
      for (const [key] of acknowledged) this.#acknowledged.delete(key);
      batch.forEach(({ resolve }, index) => resolve(outcomes[index]!));
    } catch (error) {
      // Any fault but an outage may be one commit's, so each goes alone.
      if (error instanceof Outage || batch.length === 1) for (const { reject } of batch) reject(error);
      else for (const waiting of batch) await this.#write([waiting]);
    }
  }
}
