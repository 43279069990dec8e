// A card that is not where Pawl left it is a person's request. It is never evidence of anything.
import type { Task } from './api.ts';
import type { Kanboard } from './kanboard.ts';
import { lastRevisionIn, note } from './markdown.ts';
import { isAt, type Mirror, type Revision } from './mirror.ts';
import { type Column, columnTitles, type Project } from './project.ts';
import { KanboardError } from './rpc.ts';

export interface Items {
  /** The latest revision, and whether any is still on its way to the card. */
  current(id: string): Promise<{ revision: Revision; lagging: boolean } | undefined>;
  ids(): AsyncIterable<string>;
  /** Takes the action that the column asks for, at this revision, or says why not. Null is a column of someone else's. */
  request(revision: Revision, column: Column | null): Promise<{ refusal: string } | undefined>;
}

const DAY_S = 86_400;

/** Kanboard's webhook is one address for the whole installation and is never retried, so this asks instead. */
export class Drags {
  readonly #kanboard: Kanboard;
  readonly #mirror: Mirror;
  readonly #items: Items;
  /** The items whose cards need a closer look. */
  readonly #suspects = new Set<string>();
  #scanned: { project: number; modified: number; at: number; settled: boolean } | undefined;

  constructor(kanboard: Kanboard, mirror: Mirror, items: Items) {
    this.#kanboard = kanboard;
    this.#mirror = mirror;
    this.#items = items;
  }

  /** One call, unless the project has changed. What a failure leaves undone, the next round takes up. */
  async poll(): Promise<void> {
    await this.#mirror.watched((project) => this.#scan(project));
    await Promise.allSettled([...this.#suspects].map((id) => this.#settle(id)));
  }

  async #scan(project: Project): Promise<void> {
    const { api } = this.#kanboard;
    const project_id = project.id;
    const last = this.#scanned?.project === project_id ? this.#scanned : undefined;
    const { last_modified: modified } = await api('getProjectById', { project_id });
    const unchanged = last?.modified === modified;
    if (unchanged && last.settled) return;

    // The filter works in whole days, in the server's time zone.
    const since = last && new Date((last.modified - DAY_S) * 1000).toISOString().slice(0, 10);
    const now = performance.now();
    const tasks = await api('searchTasks', { project_id, query: since ? `modified:>=${since}` : '' });
    for (const task of tasks) {
      const item = await this.#items.current(task.reference);
      if (item && !isAt(project, task, item.revision)) this.#suspects.add(task.reference);
    }
    if (!last) {
      const present = new Set(tasks.map(({ reference }) => reference));
      for await (const id of this.#items.ids()) if (!present.has(id)) this.#suspects.add(id);
    }
    // The time is in whole seconds, so only a scan made after that second has seen all that happened in it.
    const at = unchanged ? last.at : now;
    this.#scanned = { project: project_id, modified, at, settled: now - at >= 1000 };
  }

  async #settle(id: string): Promise<void> {
    let putBack: ((task: Task) => Promise<void>) | undefined;
    const look = async (project: Project): Promise<boolean> => {
      const { revision, lagging } = (await this.#items.current(id))!;
      if (lagging) return false;
      const task = await this.#kanboard.find(project, id);
      if (task && putBack) return putBack(task).then(() => true);
      if (task && isAt(project, task, revision)) return true;

      const comments = task ? await this.#kanboard.api('getAllComments', { task_id: task.id }) : [];
      // A card that missed a revision, or came back with a backup, is out of date. Nobody has asked for anything.
      if (!task || lastRevisionIn(comments, id) !== revision.revision) {
        await this.#mirror.write(project, revision, { readBack: true });
        return true;
      }
      const refused = await this.#items.request(revision, askedFor(project, task, revision));
      if (!refused) return true;
      putBack = this.#putBack(
        project,
        revision,
        note('Pawl has put this card back.', refused.refusal),
        comments.length,
      );
      await putBack(task);
      return true;
    };
    const settled = await this.#mirror.inTurn(id, look).catch((error: unknown) => {
      return error instanceof KanboardError && error.code === 'clash';
    });
    if (settled) this.#suspects.delete(id);
  }

  /** Safe to repeat: it looks for its comment among those after the first `earlier`. */
  #putBack(project: Project, revision: Revision, content: string, earlier: number): (task: Task) => Promise<void> {
    const { api } = this.#kanboard;
    return async (task) => {
      await this.#mirror.place(project, task, revision);
      const comments = await api('getAllComments', { task_id: task.id });
      if (comments.slice(earlier).some(({ comment }) => comment === content)) return;
      await api('createComment', { task_id: task.id, user_id: 0, content });
    };
  }
}

/** Closing a card asks for the same as dragging it to Resolved. */
const askedFor = (project: Project, task: Task, { closed }: Revision): Column | null =>
  !task.is_active && !closed
    ? 'Resolved'
    : (columnTitles.find((title) => project.columns[title] === task.column_id) ?? null);
