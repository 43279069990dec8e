// The procedures that Pawl calls. Kanboard reports most failures as `false` or `0`, which these schemas refuse.
import * as z from 'zod';
import type { Rpc } from './rpc.ts';

/** Old installations send numbers as strings, and PostgreSQL sends flags as booleans. */
const number = z.coerce.number();
const id = number.int().positive();
const text = z
  .string()
  .nullable()
  .transform((value) => value ?? '');
const done = z.literal(true);
const orAbsent = <Found extends z.ZodType>(found: Found) =>
  z.union([found, z.literal([null, false]).transform(() => null)]);

const project = z.object({ id, description: text, last_modified: number });
const column = z.object({ id, title: z.string() });
const task = z.object({
  id,
  project_id: id,
  column_id: id,
  reference: text,
  title: text,
  description: text,
  is_active: number.transform(Boolean),
  date_creation: number,
});
const comment = z.object({ user_id: number, comment: text });
const metadata = z.record(z.string(), text);

export type Task = z.infer<typeof task>;
export type Comment = z.infer<typeof comment>;
export type Metadata = Readonly<Record<string, string>>;

type OfProject<More = unknown> = { project_id: number } & More;
type OfTask<More = unknown> = { task_id: number } & More;

const procedure =
  <Params extends object>() =>
  <Result>(result: z.ZodType<Result>): { result: z.ZodType<Result>; params?: Params } => ({ result });

const procedures = {
  getVersion: procedure<object>()(z.string()),

  getProjectByIdentifier: procedure<{ identifier: string }>()(orAbsent(project)),
  getProjectById: procedure<OfProject>()(project),
  createProject: procedure<{ name: string; identifier: string; description: string }>()(id),
  getProjectMetadata: procedure<OfProject>()(metadata),
  getProjectMetadataByName: procedure<OfProject<{ name: string }>>()(z.string()),
  saveProjectMetadata: procedure<OfProject<{ values: Metadata }>>()(done),

  getColumns: procedure<OfProject>()(z.array(column)),
  addColumn: procedure<OfProject<{ title: string }>>()(id),
  /** False for a column that has tasks. */
  removeColumn: procedure<{ column_id: number }>()(z.boolean()),

  getTask: procedure<OfTask>()(orAbsent(task)),
  getTaskByReference: procedure<OfProject<{ reference: string }>>()(orAbsent(task)),
  /** Open and closed tasks alike, with no paging. */
  searchTasks: procedure<OfProject<{ query: string }>>()(z.array(task)),
  createTask: procedure<OfProject<Pick<Task, 'reference' | 'title' | 'description' | 'column_id'>>>()(id),
  updateTask: procedure<Pick<Task, 'id' | 'title' | 'description'>>()(done),
  moveTaskPosition: procedure<OfProject<OfTask<{ column_id: number; position: 1; swimlane_id: 0 }>>>()(done),
  openTask: procedure<OfTask>()(done),
  closeTask: procedure<OfTask>()(done),

  getTaskMetadata: procedure<OfTask>()(metadata),
  getTaskMetadataByName: procedure<OfTask<{ name: string }>>()(z.string()),
  /** Merges its keys in one transaction. */
  saveTaskMetadata: procedure<OfTask<{ values: Metadata }>>()(done),

  getAllComments: procedure<OfTask>()(z.array(comment)),
  createComment: procedure<OfTask<{ user_id: 0; content: string }>>()(id),
};

type Procedures = typeof procedures;

export type Api = <Method extends keyof Procedures>(
  method: Method,
  params: NonNullable<Procedures[Method]['params']>,
) => Promise<z.output<Procedures[Method]['result']>>;

export const apiOver = (rpc: Rpc): Api =>
  ((method, params) => rpc.call<unknown>(method, params, procedures[method].result)) as Api;
