// Compares items with what Kanboard holds of them now, and restores what the store can derive.
import type { Engine } from '../../core/engine/engine.ts';
import type { Store } from '../../core/engine/store.ts';
import { work } from '../../core/work/index.ts';
import type { Board } from './board.ts';
import { cardsIn, fieldsOf, type WorkStream } from './card.ts';
import { type Gaps, gapsIn } from './codec.ts';
import { gapOf, isKanboardGap, isLost, workFormat } from './gaps.ts';
import type { Kanboard } from './kanboard.ts';
import { gapsInCard, RECORD } from './recover.ts';
import { KanboardError } from './rpc.ts';
import { KanboardStore } from './store.ts';

export interface Repairs {
  readonly repaired: string[];
  readonly unrepaired: string[];
}

function asClash(error: unknown): { clash: string } {
  if (error instanceof KanboardError && error.code === 'clash') return { clash: error.message };
  throw error;
}

export class Audit {
  readonly #kanboard: Kanboard;
  readonly #store: Store;
  readonly #board: Board;
  readonly #engine: Engine;

  constructor(kanboard: Kanboard, store: Store, board: Board, engine: Engine) {
    this.#kanboard = kanboard;
    this.#store = store;
    this.#board = board;
    this.#engine = engine;
  }

  /** Why no card can be made for this id, if none can. */
  async clash(id: string): Promise<string | undefined> {
    const finding = this.#kanboard.attempt((project) => this.#kanboard.find(project, id));
    return finding.then(
      () => undefined,
      (error: unknown) => asClash(error).clash,
    );
  }

  /** The card must be up to date, or what has yet to reach it will count. */
  examine(stream: WorkStream): Promise<Gaps | { clash: string }> {
    return this.#gaps(stream).catch(asClash);
  }

  #gaps(stream: WorkStream): Promise<Gaps> {
    return this.#kanboard.attempt(async (project) => {
      const task = await this.#kanboard.find(project, stream.id);
      const metadata = task ? await this.#kanboard.api('getTaskMetadata', { task_id: task.id }) : {};
      if (!(this.#store instanceof KanboardStore)) return gapsIn(metadata, { ...fieldsOf(stream), keptIn: 'database' });
      return isLost(stream) ? { missing: [RECORD], altered: [] } : gapsInCard(metadata, { stream }, workFormat);
    });
  }

  /** Writes the item again as a new revision, all but the fields in `leave`, which stay gaps. False if it has moved on. */
  async restore({ id, revision, snapshot }: WorkStream, leave: readonly string[] = []): Promise<boolean> {
    const { filing, gaps } = snapshot.context;
    // The history goes first: until the new revision is saved, the gaps still stand.
    if (this.#store instanceof KanboardStore) await this.#store.rewrite(id);
    const remaining = [...gaps.filter((gap) => !isKanboardGap(gap)), ...leave.map(gapOf)];
    const amend = { type: 'amend', filing, gaps: remaining } as const;
    return (await this.#engine.send(work, id, amend, { actor: 'system', revision })).ok;
  }

  /** Restores each item's fields from its record, whether they are missing or altered. A lost record stays lost. */
  async repairAll(): Promise<Repairs> {
    const repairs: Repairs = { repaired: [], unrepaired: [] };
    for await (const page of cardsIn(this.#store)) {
      await this.#board.caughtUp(page.map(({ id }) => id));
      await Promise.all(page.map((stream) => this.#repair(stream, repairs)));
    }
    await this.#board.caughtUp(repairs.repaired);
    return repairs;
  }

  async #repair(stream: WorkStream, { repaired, unrepaired }: Repairs): Promise<void> {
    const found = await this.examine(stream);
    const noted = stream.snapshot.context.gaps.some(isKanboardGap);
    if (!noted && 'missing' in found && found.missing.length + found.altered.length === 0) return;
    // All that an imported record ever held is in its first event, from which it was salvaged.
    const derivable = 'missing' in found && (!isLost(stream) || stream.snapshot.context.historical);
    (derivable && (await this.restore(stream)) ? repaired : unrepaired).push(stream.id);
  }

  /** How many tasks have each reference. */
  async census(): Promise<Map<string, number>> {
    const { api } = this.#kanboard;
    const tasks = await this.#kanboard.attempt(({ id }) => api('searchTasks', { project_id: id, query: '' }));
    const counts = new Map<string, number>();
    for (const { reference } of tasks) counts.set(reference, (counts.get(reference) ?? 0) + 1);
    return counts;
  }
}
