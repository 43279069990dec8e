// The storage port. Every store passes the one suite in `properties/store`.
import type { Effect, Envelope, Input, Snapshot } from '../machine/values.ts';
import type { Listing } from '../item/listing.ts';

export type { Listing };

/** One running instance of a table. Ids are unique across tables. */
export interface Stream<S extends Snapshot = Snapshot> {
  readonly id: string;
  readonly machine: string;
  /** Counts accepted events; the first commit makes it 1. */
  readonly revision: number;
  readonly snapshot: S;
}

/** One line of a stream's history. History is for people and audits: nothing is ever replayed from it. */
export interface Entry {
  readonly revision: number;
  /** Unique within the stream where it is not null: a second commit with it is a `duplicate`. */
  readonly eventId: string | null;
  readonly event: Input & Envelope;
  readonly from: string;
  readonly to: string;
}

/** An effect in the outbox. Stream, revision and index identify it, and give its order. */
export interface Pending {
  readonly stream: string;
  readonly machine: string;
  readonly revision: number;
  readonly index: number;
  readonly effect: Effect;
}

/** Stored whole or not at all, and only if the stream is still at `stream.revision - 1`. */
export interface Commit {
  readonly stream: Stream;
  readonly entry: Entry;
  readonly outbox: readonly Pending[];
  /** Replaces the stream's timer. */
  readonly dueAt: number | null;
  /** Null where the table has no listing. A stream that is listed stays so. */
  readonly listing: Listing | null;
}

/** All that a store holds of one stream. */
export interface Whole extends Omit<Commit, 'entry'> {
  readonly history: readonly Entry[];
}

export interface Timer {
  readonly stream: string;
  readonly dueAt: number;
}

export interface Query {
  readonly kind?: string;
  readonly state?: string;
  readonly open?: boolean;
  readonly attention?: boolean;
  readonly archived?: boolean;
  readonly parent?: string;
  readonly idPrefix?: string;
  /** Words that must all start a word of the listing's text, in any letter case. It is text, never query syntax. */
  readonly q?: string;
  readonly limit: number;
  /** The `next` of the page before. */
  readonly after?: string;
}

/** Newest first. */
export interface Page {
  readonly streams: readonly Stream[];
  readonly next: string | null;
}

/** What the engine needs. A method that cannot do its work rejects with a `StoreError`. */
export interface Journal {
  /** The stream, with its unacknowledged effects in order. */
  load(id: string): Promise<{ stream: Stream; outbox: readonly Pending[] } | undefined>;
  /** Resolves once the commit is on disk. Commits that arrive together share one sync. `duplicate` outranks `conflict`. */
  commit(commit: Commit): Promise<'committed' | 'conflict' | 'duplicate'>;
  hasEvent(stream: string, eventId: string): Promise<boolean>;
  /** Every unacknowledged effect, in order within each stream. */
  pending(): Promise<readonly Pending[]>;
  /**
   * Takes an effect out of the outbox, at once for this process's reads. It costs no sync of its own: it is written
   * no later than the next commit, and soon in any case. If a crash comes first, the effect is delivered again.
   */
  acknowledge(pending: Pending): void;
  timers(): Promise<readonly Timer[]>;
}

/** A journal that people can read, too. */
export interface Store extends Journal {
  /** Oldest first, from the revision after `after`. */
  history(stream: string, page: { after: number; limit: number }): Promise<readonly Entry[]>;
  list(query: Query): Promise<Page>;
  /** How many listed streams there are of each kind in each state. */
  counts(): Promise<readonly { kind: string; state: string; count: number }[]>;
  /** Writes what is waiting, then lets go. */
  close(): Promise<void>;
}

/** A commit by any engine. `before` is null for a stream's first. */
export type News = Pick<Commit, 'stream' | 'entry' | 'dueAt'> & { readonly before: Snapshot | null };

/** What engines that use one store at the same time need besides. */
export interface Company {
  /** False if another has it. A claim lasts until it is released, or its holder is lost. */
  claim(route: string): Promise<boolean>;
  /** Takes the effects out of the outbox and gives up the route, as one. */
  release(route: string, delivered: readonly Pending[]): Promise<void>;
  /** `hear` gets every commit from now on, once and in order. `sweep` is called when effects may have been abandoned. */
  follow(hear: (news: News) => void, sweep: () => void): Promise<void>;
  /** Resolves once every commit made so far has been heard, or the store has failed to say. */
  catchUp(): Promise<void>;
}

export class StoreError extends Error {
  override readonly name = 'StoreError';
  /** After `store-outcome-unknown` the commit may be stored or not. Sending it again with the same event id is safe. */
  readonly code: 'store-unavailable' | 'store-outcome-unknown' | 'store-damaged' | 'store-too-new' | 'store-in-use';

  constructor(code: StoreError['code'], message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
