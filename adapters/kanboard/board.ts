// The board of one collector: its items go out as cards, and drags come back as actions.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Engine } from '../../core/engine/engine.ts';
import type { Change, Observer } from '../../core/engine/host.ts';
import type { Pending, Store } from '../../core/engine/store.ts';
import type { Policy } from '../../core/policy.ts';
import { work, type WorkInput, type WorkSnapshot } from '../../core/work/index.ts';
import { actionFor, BOARD, cardOf, cardsIn, fieldsOf, hasCard, placeOf, shown, type WorkStream } from './card.ts';
import { Drags, type Items } from './drags.ts';
import { withheld } from './gaps.ts';
import type { Kanboard } from './kanboard.ts';
import { type Cards, Mirror, type Revision } from './mirror.ts';
import { KanboardError } from './rpc.ts';
import { KanboardStore } from './store.ts';

export interface BoardStatus {
  readonly role: 'board' | 'store';
  /** How many revisions are not on the board yet, and when the oldest was committed. */
  readonly lag: number;
  readonly since: number | null;
  /** Why the last call to Kanboard failed, or null if it did not. */
  readonly problem: string | null;
}

export interface Following {
  readonly engine: Engine;
  readonly policy: () => Policy;
  readonly pollMs: number;
  /** Hears that `status` has changed, at most once a round. */
  readonly onChange: () => void;
}

const MIRROR = 'mirror';
const CATCH_UP_MS = 300_000;

const revisionsIn = (outbox: readonly Pending[]): Revision[] =>
  outbox.flatMap(({ effect }) => (effect.type === MIRROR && 'data' in effect ? [effect.data as Revision] : []));

export class Board {
  readonly #kanboard: Kanboard;
  readonly #store: Store;
  readonly #mirror: Mirror;
  readonly #role: BoardStatus['role'];
  readonly #closing = new AbortController();

  readonly observer: Observer = {
    commands: (change) =>
      hasCard(change.stream) ? [{ type: MIRROR, target: 'kanboard', data: this.#revisionAfter(change) }] : [],
    handlers: { [MIRROR]: { run: (revision) => this.#mirror.publish(revision as Revision), retries: Infinity } },
  };

  constructor(kanboard: Kanboard, store: Store) {
    this.#kanboard = kanboard;
    this.#store = store;
    this.#role = store instanceof KanboardStore ? 'store' : 'board';
    const current: Cards['current'] = async (id) => cardOf((await store.load(id))!.stream as WorkStream);
    const create: Cards['create'] = async (project, { id, column }) => {
      if (!(store instanceof KanboardStore)) return kanboard.create(project, { ...(await current(id)), column });
      // The task holds the record, so only the store may make it.
      await store.rewrite(id);
      return (await kanboard.find(project, id))!;
    };
    this.#mirror = new Mirror(kanboard, { current, create });
  }

  /** Watches for drags until it is closed. A round that fails shows in `status`, and changes nothing. */
  async follow({ engine, policy, pollMs, onChange }: Following): Promise<void> {
    const drags = new Drags(this.#kanboard, this.#mirror, this.#items(engine, policy));
    const { signal } = this.#closing;
    for (let told: BoardStatus | undefined; !signal.aborted;) {
      const start = performance.now();
      // After a large import a round reads many tasks. However long it takes, most of Kanboard's time is left to writes.
      const restMs = await drags.poll().then(
        () => 5 * (performance.now() - start),
        () => 0,
      );
      const status = await this.status().catch(() => told);
      if (told && !isDeepStrictEqual(status, told)) onChange();
      told = status;
      await sleep(Math.max(pollMs, restMs), undefined, { signal }).catch(() => {});
    }
  }

  async status(): Promise<BoardStatus> {
    const waiting = revisionsIn(await this.#store.pending());
    const since = waiting.reduce<number | null>((oldest, { at }) => Math.min(oldest ?? at, at), null);
    return { role: this.#role, lag: waiting.length, since, problem: this.#mirror.problem };
  }

  /** Resolves once these items' cards are up to date, and fails if Kanboard goes down first. */
  async caughtUp(ids: Iterable<string>): Promise<void> {
    const deadline = performance.now() + CATCH_UP_MS;
    for (const id of ids) {
      while (revisionsIn((await this.#store.load(id))?.outbox ?? []).length > 0) {
        if (this.#mirror.problem !== null) await this.#mirror.watched(() => this.#kanboard.api('getVersion', {}));
        if (performance.now() > deadline)
          throw new KanboardError('timed-out', `Kanboard has not taken the card of ${id}.`);
        await sleep(10, undefined, { signal: this.#closing.signal });
      }
    }
  }

  close(): void {
    this.#closing.abort();
    this.#mirror.close();
  }

  #revisionAfter({ before, stream, entry }: Change): Revision {
    const revision = this.#revisionOf(stream as WorkStream, entry.event.at);
    if (stream.revision === 1) return revision;
    const [was, is] = [before, stream.snapshot].map((snapshot) => (snapshot as WorkSnapshot).context.filing);
    const reworded = was!.title !== is!.title || was!.description !== is!.description;
    return { ...revision, from: placeOf(before as WorkSnapshot).column, reworded };
  }

  #revisionOf(stream: WorkStream, at: number): Revision {
    const { id, revision, snapshot } = stream;
    const { label, explanation } = shown(snapshot);
    const fields = this.#role === 'board' ? { ...fieldsOf(stream), keptIn: 'database' } : null;
    const news = { headline: label, explanation, from: null, reworded: false };
    return { id, revision, at, ...placeOf(snapshot), ...news, fields, gaps: withheld(stream) };
  }

  #items(engine: Engine, policy: () => Policy): Items {
    const store = this.#store;
    return {
      current: async (id) => {
        const found = await store.load(id);
        if (!found || !hasCard(found.stream)) return undefined;
        return { revision: this.#revisionOf(found.stream, Date.now()), lagging: revisionsIn(found.outbox).length > 0 };
      },
      async *ids() {
        for await (const page of cardsIn(store)) yield* page.map(({ id }) => id);
      },
      async request({ id, revision }, column) {
        const stream = (await engine.read(work, id))!;
        // Its next revision is on the way to the card, and will say that the move came too late.
        if (stream.revision !== revision) return undefined;
        const asked = actionFor(stream.snapshot, column, policy());
        if ('refusal' in asked) return asked;
        const sent = await engine.send(work, id, { type: asked.action } as WorkInput, { actor: BOARD, revision });
        return sent.ok || sent.stream.revision !== revision ? undefined : { refusal: sent.message };
      },
    };
  }
}
