// One connection to one project: finds and creates its cards, and retries.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Api, apiOver, type Task } from './api.ts';
import { type Fields, keys } from './codec.ts';
import { describe, isSigned } from './markdown.ts';
import { type Column, type Project, setUpProject } from './project.ts';
import { type Endpoint, KanboardError, Rpc } from './rpc.ts';

export interface KanboardOptions extends Endpoint {
  /** The project's identifier. */
  readonly project: string;
}

/** An item as Kanboard shows it. */
export interface Card {
  readonly id: string;
  readonly title: string;
  readonly description: string;
  /** Null where the card stays wherever it is. */
  readonly column: Column | null;
  readonly closed: boolean;
  readonly fields: Fields;
}

const RETRY_PAUSES_MS = [50, 250];

export class Kanboard {
  readonly api: Api;
  /** The tasks that were created here and have had no revision mirrored, so that there is nothing to read back. */
  readonly untouched = new Set<number>();
  readonly #rpc: Rpc;
  readonly #identifier: string;
  /** Only a hint: tasks get deleted, and on SQLite their numbers are used again. */
  readonly #tasks = new Map<string, number>();
  #project: Promise<Project> | undefined;

  /** Makes no call yet. */
  constructor(options: KanboardOptions) {
    this.#rpc = new Rpc(options);
    this.#identifier = options.project;
    this.api = apiOver(this.#rpc);
  }

  /**
   * Runs a job on the project, up to three times. A failed call may have been carried out, so the job must look
   * before it creates anything. The project is set up again after a failure, which may have been a deleted column.
   */
  async attempt<Result>(job: (project: Project) => Promise<Result>): Promise<Result> {
    for (let retries = 0; ; retries++) {
      const project = (this.#project ??= setUpProject(this.api, this.#identifier));
      try {
        return await job(await project);
      } catch (error) {
        const code = error instanceof KanboardError ? error.code : undefined;
        if (this.#project === project && code !== 'clash') this.#project = undefined;
        const passing = code === 'failed' || code === 'unreachable';
        if (!passing || retries === RETRY_PAUSES_MS.length) throw error;
        await sleep(RETRY_PAUSES_MS[retries]);
      }
    }
  }

  remember(id: string, task: Task): void {
    this.#tasks.set(id, task.id);
  }

  /** The item's task as it is now. Fails with `clash` if someone else's task has the item's id as its reference. */
  async find(project: Project, id: string): Promise<Task | null> {
    const task_id = this.#tasks.get(id);
    const known = task_id === undefined ? null : await this.api('getTask', { task_id });
    if (known?.project_id === project.id && (await this.#belongsTo(id, known))) return known;

    const task = await this.api('getTaskByReference', { project_id: project.id, reference: id });
    if (task === null) return null;
    if (!(await this.#belongsTo(id, task))) {
      throw new KanboardError('clash', `Kanboard task #${task.id} already has the reference ${id}, and is not Pawl's.`);
    }
    this.remember(id, task);
    return task;
  }

  /** The items whose tasks were known, and are no longer in the project under their reference. */
  async missingFrom(project_id: number): Promise<string[]> {
    const known = [...this.#tasks];
    const tasks = await this.api('searchTasks', { project_id, query: '' });
    const references = new Map(tasks.map(({ id, reference }) => [id, reference]));
    return known.filter(([id, task]) => references.get(task) !== id).map(([id]) => id);
  }

  async create(project: Project, { id, title, description, column }: Card): Promise<Task> {
    const values = {
      project_id: project.id,
      column_id: project.columns[column ?? 'Filed'],
      reference: id,
      title,
      description: describe(id, description),
    };
    const task = { ...values, id: await this.api('createTask', values), is_active: true, date_creation: 0 };
    this.untouched.add(task.id);
    this.remember(id, task);
    return task;
  }

  close(): Promise<void> {
    return this.#rpc.close();
  }

  /** People may edit the reference and the description, so the metadata has the last word. */
  async #belongsTo(id: string, task: Task): Promise<boolean> {
    if (task.reference === id && isSigned(task)) return true;
    return (await this.api('getTaskMetadataByName', { task_id: task.id, name: keys.id })) === id;
  }
}
