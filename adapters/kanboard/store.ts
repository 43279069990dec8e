// Kanboard as the only store. One commit is one metadata save, and reads come from an index built at start-up.
//
// The index takes a commit only once Kanboard has. So whenever the two may differ, after an acknowledgement or a save
// whose outcome is unknown, the index is right, and its record is saved again.
import { type Commit, type Entry, type Pending, type Store, StoreError } from '../../core/engine/store.ts';
import { encodeFields, type Kept, Shelf } from './codec.ts';
import type { CardFormat } from './format.ts';
import type { Kanboard } from './kanboard.ts';
import { LAPSE_MS, Lease } from './lease.ts';
import { type Recovered, recover } from './recover.ts';
import { KanboardError } from './rpc.ts';
import { Turns } from './turns.ts';

export interface KanboardStoreOptions {
  readonly kanboard: Kanboard;
  /** An empty store, in memory. Closing this store closes it. */
  readonly index: Store;
  readonly format: CardFormat;
  readonly lapseMs?: number;
}

/** What a save carries besides the record. */
interface Extras {
  readonly fields: boolean;
  readonly history: readonly Entry[];
}

const SAVE_WITHIN_MS = 250;
const ROLL_CALL_MS = 60_000;

export class KanboardStore implements Store {
  readonly #kanboard: Kanboard;
  readonly #index: Store;
  readonly #format: CardFormat;
  readonly #lease: Lease;
  readonly #turns = new Turns();
  /** The parts of each record that the index cannot give back. */
  readonly #rest = new Map<string, Omit<Kept, 'stream' | 'outbox'>>();
  /** The streams to save again, each with the commit that failed, if one did. */
  readonly #stale = new Map<string, Commit | undefined>();
  #order = 0;
  #arrivals = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #rollCalls: NodeJS.Timeout | undefined;
  #closed = false;

  /** Takes the lease, which may mean waiting for a dead holder's to lapse, and reads every record. */
  static async open(options: KanboardStoreOptions): Promise<KanboardStore> {
    const { kanboard, index, format, lapseMs = LAPSE_MS } = options;
    let lease: Lease | undefined;
    try {
      lease = await kanboard.attempt(async ({ id }) => new Lease(kanboard.api, id, lapseMs));
      await kanboard.attempt(() => lease!.take());
      const store = new KanboardStore(options, lease);
      const recovered = await kanboard.attempt((project) => recover(kanboard, project, format));
      await Promise.all(recovered.flatMap((found) => store.#admit(found)));
      store.#rollCalls = setInterval(() => void store.#callRoll(), ROLL_CALL_MS).unref();
      return store;
    } catch (error) {
      await Promise.all([lease?.release(), index.close()]);
      throw named(error);
    }
  }

  private constructor({ kanboard, index, format }: KanboardStoreOptions, lease: Lease) {
    this.#kanboard = kanboard;
    this.#index = index;
    this.#format = format;
    this.#lease = lease;
  }

  load: Store['load'] = async (id) => this.#current.load(id);
  hasEvent: Store['hasEvent'] = async (stream, eventId) => this.#current.hasEvent(stream, eventId);
  pending: Store['pending'] = async () => this.#current.pending();
  timers: Store['timers'] = async () => this.#current.timers();
  history: Store['history'] = async (stream, page) => this.#current.history(stream, page);
  list: Store['list'] = async (query) => this.#current.list(query);
  counts: Store['counts'] = async () => this.#current.counts();

  async commit(commit: Commit): ReturnType<Store['commit']> {
    if (this.#closed) throw new StoreError('store-unavailable', 'The store is closed.');
    const [outcome] = await Promise.all([
      this.#turns.take(commit.stream.id, () => this.#commit(commit)),
      this.#saveStale(),
    ]);
    return outcome;
  }

  acknowledge(pending: Pending): void {
    this.#index.acknowledge(pending);
    this.#markStale(pending.stream);
  }

  /** Saves a stream's record again, with its whole history. */
  rewrite(id: string): Promise<void> {
    return this.#turns.take(id, async () => {
      const kept = await this.#kept(id);
      await this.#save(kept!, { fields: false, history: await this.#historyOf(kept!) });
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#rollCalls);
    await this.#turns.settled();
    await this.#callRoll();
    await this.#saveStale();
    clearTimeout(this.#timer);
    await this.#lease.release();
    await this.#index.close();
  }

  /** With the lease gone, so is any reason to trust the index. */
  get #current(): Store {
    this.#lease.assertHeld();
    return this.#index;
  }

  #admit({ stream, outbox, history, task, ...rest }: Recovered): Promise<unknown>[] {
    this.#rest.set(stream.id, rest);
    this.#order = Math.max(this.#order, rest.order);
    if (task) this.#kanboard.remember(stream.id, task);
    return history.map((entry) => {
      const { revision, to: state } = entry;
      if (revision === stream.revision) return this.#index.commit({ stream, entry, outbox, ...rest });
      const earlier = { ...stream, revision, snapshot: { state, context: null } };
      return this.#index.commit({ stream: earlier, entry, outbox: [], dueAt: null, listing: null });
    });
  }

  async #commit(commit: Commit): ReturnType<Store['commit']> {
    const { stream, entry, dueAt, listing } = commit;
    if (entry.eventId !== null && (await this.hasEvent(stream.id, entry.eventId))) return 'duplicate';
    const before = await this.#kept(stream.id);
    if (stream.revision !== (before?.stream.revision ?? 0) + 1) return 'conflict';

    const rest = { dueAt, listing, order: before?.order ?? ++this.#order };
    const outbox = [...(before?.outbox ?? []), ...commit.outbox];
    const saved = this.#save({ stream, outbox, ...rest }, { fields: true, history: [entry] });
    // New streams enter the index in the order that their records give, so that lists read the same after a restart.
    if (!before) await (this.#arrivals = Promise.allSettled([this.#arrivals, saved]).then(() => {}));
    try {
      await saved;
    } catch (error) {
      if (mayPass(error)) this.#markStale(stream.id, commit);
      throw error;
    }
    this.#rest.set(stream.id, rest);
    return this.#index.commit(commit);
  }

  async #kept(id: string): Promise<Kept | undefined> {
    const loaded = await this.load(id);
    return loaded && { ...loaded, ...this.#rest.get(id)! };
  }

  #historyOf({ stream }: Kept): Promise<readonly Entry[]> {
    return this.#index.history(stream.id, { after: 0, limit: stream.revision });
  }

  /** Once a person has deleted a task, the index has the only copy of an item that may never commit again. */
  async #callRoll(): Promise<void> {
    const missing = await this.#kanboard.missingFrom(this.#lease.project).catch(() => []);
    for (const id of missing) this.#markStale(id);
  }

  #markStale(id: string, failed?: Commit): void {
    this.#stale.set(id, failed ?? this.#stale.get(id));
    if (!this.#closed) this.#timer ??= setTimeout(() => void this.#saveStale(), SAVE_WITHIN_MS).unref();
  }

  async #saveStale(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const stale = [...this.#stale];
    this.#stale.clear();
    const save = async (id: string, failed?: Commit): Promise<void> => {
      try {
        const kept = await this.#kept(id);
        if (kept) await this.#save(kept, { fields: failed !== undefined, history: [] });
        else if (failed) await this.#takeBack(failed);
      } catch (error) {
        if (mayPass(error)) this.#markStale(id, failed);
      }
    };
    await Promise.all(stale.map(([id, failed]) => this.#turns.take(id, () => save(id, failed))));
  }

  #save(kept: Kept, { fields, history }: Extras): Promise<void> {
    const { api } = this.#kanboard;
    return this.#attempt(async (project) => {
      const card = this.#format.cardOf(kept.stream);
      const encode = (shelf: Shelf, entries: readonly Entry[]): Record<string, string> =>
        Object.assign(shelf.encodeRecord(kept), ...entries.map((entry) => shelf.encodeEntry(entry)));
      if (card === null) {
        const values = encode(Shelf.inProject(kept.stream.id), history);
        await this.#lease.confirm();
        await api('saveProjectMetadata', { project_id: project.id, values });
        return;
      }
      const [found] = await Promise.all([this.#kanboard.find(project, card.id), this.#lease.confirm()]);
      // If a person has deleted the task, the new one gets all that it held.
      const earlier = found === null && this.#rest.has(card.id) ? await this.#historyOf(kept) : [];
      const values = encode(Shelf.onTask, [...earlier, ...history]);
      if (fields || found === null) {
        Object.assign(values, encodeFields({ ...card.fields, keptIn: 'kanboard' }, this.#format.gapsOf(kept.stream)));
      }
      const task = found ?? (await this.#kanboard.create(project, card));
      await api('saveTaskMetadata', { task_id: task.id, values });
    });
  }

  /** Undoes a first commit that was reported as failed, but may have been saved. Its task waits for the next try. */
  #takeBack({ stream }: Commit): Promise<void> {
    const { api } = this.#kanboard;
    return this.#attempt(async (project) => {
      await this.#lease.confirm();
      if (this.#format.cardOf(stream) === null) {
        const values = Shelf.inProject(stream.id).encodeRecord(null);
        await api('saveProjectMetadata', { project_id: project.id, values });
        return;
      }
      const task = await this.#kanboard.find(project, stream.id);
      if (task) await api('saveTaskMetadata', { task_id: task.id, values: Shelf.onTask.encodeRecord(null) });
    });
  }

  #attempt(job: Parameters<Kanboard['attempt']>[0]): Promise<void> {
    return this.#kanboard.attempt(job).then(
      () => {},
      (error: unknown) => Promise.reject(named(error)),
    );
  }
}

/** Not so a lost lease, a commit that cannot be encoded, or a task that is someone else's. Those wrote nothing. */
const mayPass = (error: unknown): boolean =>
  error instanceof StoreError && error.cause instanceof KanboardError && error.cause.code !== 'clash';

function named(cause: unknown): StoreError {
  if (cause instanceof StoreError) return cause;
  const message = cause instanceof KanboardError ? cause.message : `The commit cannot be stored: ${String(cause)}`;
  return new StoreError('store-unavailable', message, { cause });
}
