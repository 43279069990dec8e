// Writes each revision of an item to its card: the metadata, then the column, then a comment.
// The comment comes last, so a revision that has one is whole, and one that has none can safely be written again.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Task } from './api.ts';
import { encodeFields, type Fields, readField } from './codec.ts';
import type { Card, Kanboard } from './kanboard.ts';
import { describe, lastRevisionIn, note, revisionComment } from './markdown.ts';
import type { Column, Project } from './project.ts';
import { KanboardError } from './rpc.ts';
import { Turns } from './turns.ts';

export type Place = Pick<Card, 'column' | 'closed'>;

/** One revision, frozen when it was committed. */
export interface Revision extends Place {
  readonly id: string;
  readonly revision: number;
  readonly at: number;
  /** Where the revision before it left the card. */
  readonly from: Column | null;
  /** The title or the description changed. At other times, people's edits to them stand. */
  readonly reworded: boolean;
  readonly headline: string;
  readonly explanation: string;
  /** Null where Kanboard is the store, and the commit itself has saved them. */
  readonly fields: Fields | null;
  readonly gaps: readonly string[];
}

export interface Cards {
  current(id: string): Promise<Card>;
  /** Makes the task of an item that has none. */
  create(project: Project, revision: Revision): Promise<Task>;
}

/** Enough to fill a request, and few enough that a commit never waits behind a long queue. */
const CARDS_AT_ONCE = 200;
const LONGEST_PAUSE_MS = 4000;

const OVERTAKEN = 'The item changed before Pawl saw this card being moved, so nothing was done about the move.';

export const isAt = (project: Project, task: Task, { column, closed }: Place): boolean =>
  task.is_active !== closed && (column === null || task.column_id === project.columns[column]);

export class Mirror {
  /** Why the last call failed, until one succeeds. */
  problem: string | null = null;
  readonly #kanboard: Kanboard;
  readonly #cards: Cards;
  readonly #turns = new Turns();
  readonly #limit = pLimit(CARDS_AT_ONCE);
  /** The last revision on each task that is known without reading it back. */
  readonly #written = new Map<string, { task: number; revision: number }>();
  readonly #closing = new AbortController();
  #probe: Promise<void> | undefined;

  constructor(kanboard: Kanboard, cards: Cards) {
    this.#kanboard = kanboard;
    this.#cards = cards;
    setMaxListeners(0, this.#closing.signal);
  }

  /** Resolves once the revision is written, however long Kanboard is down. A card that is not Pawl's is left alone. */
  async publish(revision: Revision): Promise<void> {
    for (let failures = 0; ; failures++) {
      try {
        return await this.inTurn(revision.id, (project) => this.write(project, revision));
      } catch (error) {
        if (!(error instanceof KanboardError)) throw error;
        if (error.code === 'clash') return;
        await Promise.all([this.#pause(failures), (this.#probe ??= this.#untilUp())]);
      }
    }
  }

  /** Runs a job on one card, with no other job on that card, and with the bounded retries of `Kanboard.attempt`. */
  inTurn<Result>(id: string, job: (project: Project) => Promise<Result>): Promise<Result> {
    return this.#turns.take(id, () => this.#limit(() => this.watched(job)));
  }

  async watched<Result>(job: (project: Project) => Promise<Result>): Promise<Result> {
    this.#closing.signal.throwIfAborted();
    try {
      const result = await this.#kanboard.attempt(job);
      this.problem = null;
      return result;
    } catch (error) {
      this.problem = (error as Error).message;
      throw error;
    }
  }

  async write(project: Project, revision: Revision, { readBack = false } = {}): Promise<void> {
    const { api } = this.#kanboard;
    const { id, fields, column, from } = revision;
    if (readBack) this.#written.delete(id);
    const task = (await this.#kanboard.find(project, id)) ?? (await this.#cards.create(project, revision));
    const isNew = this.#kanboard.untouched.delete(task.id);
    if (!isNew && (await this.#hasSeen(task, revision))) return;

    // From here a failure leaves doubt, so the next try reads back.
    this.#written.delete(id);
    if (fields) await api('saveTaskMetadata', { task_id: task.id, values: encodeFields(fields, revision.gaps) });
    if (revision.reworded) {
      const { title, description } = await this.#cards.current(id);
      await api('updateTask', { id: task.id, title, description: describe(id, description) });
    }
    await this.place(project, task, revision);
    const dragged =
      !isNew && from && [from, column ?? from].every((title) => project.columns[title] !== task.column_id);
    const body = note(revision.headline, revision.explanation) + (dragged ? `\n\n${OVERTAKEN}` : '');
    await api('createComment', { task_id: task.id, user_id: 0, content: revisionComment(id, revision.revision, body) });
    if (!revision.closed) this.#written.set(id, { task: task.id, revision: revision.revision });
  }

  /** Makes only the calls that change something: a repeated move reports failure, and a repeated close is redated. */
  async place({ id: project_id, columns }: Project, task: Task, { column, closed }: Place): Promise<void> {
    const { api } = this.#kanboard;
    const task_id = task.id;
    if (column !== null && task.column_id !== columns[column]) {
      await api('moveTaskPosition', { project_id, task_id, column_id: columns[column], position: 1, swimlane_id: 0 });
    }
    if (task.is_active === closed) await api(closed ? 'closeTask' : 'openTask', { task_id });
  }

  /** Whatever is still to be written stays in the outbox. */
  close(): void {
    this.#closing.abort();
  }

  /** Whether the task has this revision or a later one. */
  async #hasSeen(task: Task, { id, revision, fields }: Revision): Promise<boolean> {
    const written = this.#written.get(id);
    if (written?.task === task.id) return written.revision >= revision;

    const { api } = this.#kanboard;
    const [comments, metadata] = await Promise.all([
      api('getAllComments', { task_id: task.id }),
      fields ? api('getTaskMetadata', { task_id: task.id }) : {},
    ]);
    if (readField(metadata, 'keptIn') === 'kanboard') {
      throw new KanboardError(
        'clash',
        `Kanboard task #${task.id} holds the record of a Pawl with \`store: kanboard\`.`,
      );
    }
    return lastRevisionIn(comments, id) >= revision || Number(readField(metadata, 'revision')) > revision;
  }

  /** However many cards are waiting, an outage costs one call at a time. */
  async #untilUp(): Promise<void> {
    for (let failures = 0; !(await this.#kanboard.api('getVersion', {}).catch(() => false)); failures++) {
      await this.#pause(failures);
    }
    this.#probe = undefined;
  }

  #pause(failures: number): Promise<void> {
    return sleep(Math.min(250 * 2 ** failures, LONGEST_PAUSE_MS), undefined, { signal: this.#closing.signal });
  }
}
