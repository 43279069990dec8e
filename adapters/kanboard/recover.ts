// Reads every stream back from Kanboard. What is missing becomes a named gap: it is never guessed or passed over.
import { type Entry, StoreError } from '../../core/engine/store.ts';
import type { Metadata, Task } from './api.ts';
import { assertReadable, gapsIn, type Kept, readField, Shelf } from './codec.ts';
import type { CardFormat } from './format.ts';
import type { Kanboard } from './kanboard.ts';
import { describedIn, isSigned, lastRevisionIn } from './markdown.ts';
import type { Project } from './project.ts';

export interface Recovered extends Kept {
  readonly history: readonly Entry[];
  readonly task?: Task;
}

/** The gaps that are not fields. */
export const RECORD = 'record';
export const HISTORY = 'history';

/** Oldest first. Any failed read fails the whole, so a partial board is never shown. */
export async function recover(kanboard: Kanboard, project: Project, format: CardFormat): Promise<Recovered[]> {
  const project_id = project.id;
  const [shared, tasks] = await Promise.all([
    kanboard.api('getProjectMetadata', { project_id }),
    kanboard.api('searchTasks', { project_id, query: '' }),
  ]);
  const cards = await Promise.all(
    tasks.toSorted((a, b) => a.id - b.id).map((task) => fromTask(kanboard, task, format)),
  );
  const latest = new Map<string, Recovered>();
  for (const found of [...fromProject(shared), ...cards.flat()]) {
    // A person can duplicate a task. The copy is younger, and is never written to.
    if (!latest.has(found.stream.id)) latest.set(found.stream.id, found);
  }
  return [...latest.values()].sort((a, b) => a.order - b.order);
}

function fromProject(metadata: Metadata): Recovered[] {
  return Shelf.allInProject(metadata).flatMap((shelf) => {
    const kept = shelf.record(metadata);
    if (kept !== undefined) return kept ? [{ ...kept, history: historyOf(shelf, metadata, kept) }] : [];
    throw new StoreError('store-damaged', "The Kanboard project's metadata is damaged. Restore a backup of Kanboard.");
  });
}

async function fromTask(kanboard: Kanboard, task: Task, format: CardFormat): Promise<Recovered[]> {
  const metadata = await kanboard.api('getTaskMetadata', { task_id: task.id });
  assertReadable(readField(metadata, 'version'));
  const found = Shelf.onTask.record(metadata);
  if (found === null || (found === undefined && !(await hadRecord(kanboard, task, metadata)))) return [];

  const kept = found ?? salvage(task, metadata, format);
  const { missing, altered } = gapsInCard(metadata, kept, format);
  const { stream, listing } = format.withGaps(kept, [...missing, ...altered]);
  return [{ ...kept, stream, listing, task, history: historyOf(Shelf.onTask, metadata, kept) }];
}

/** Tells a record that is lost from a person's own task, a mirror's card, and a filing that was never acknowledged. */
async function hadRecord(kanboard: Kanboard, task: Task, metadata: Metadata): Promise<boolean> {
  if (readField(metadata, 'keptIn') === 'database') return false;
  if (readField(metadata, 'id') !== undefined || Shelf.onTask.lastRevision(metadata) > 0) return true;
  if (!isSigned(task)) return false;
  const comments = await kanboard.api('getAllComments', { task_id: task.id });
  return lastRevisionIn(comments, task.reference) > 0;
}

function salvage(task: Task, metadata: Metadata, format: CardFormat): Kept {
  const remains = {
    id: readField(metadata, 'id') || task.reference,
    revision: Math.max(1, Shelf.onTask.lastRevision(metadata)),
    first: Shelf.onTask.entry(metadata, 1),
    title: task.title,
    description: describedIn(task),
    createdAt: task.date_creation * 1000,
    field: (name: string) => readField(metadata, name),
  };
  return { ...format.salvage(remains), outbox: [], dueAt: null, order: 0 };
}

export function gapsInCard(
  metadata: Metadata,
  { stream }: Pick<Kept, 'stream'>,
  format: CardFormat,
): ReturnType<typeof gapsIn> {
  // With no record, there is nothing to check the fields against.
  if (!Shelf.onTask.record(metadata)) return { missing: [RECORD], altered: [] };
  const { missing, altered } = gapsIn(metadata, { ...format.cardOf(stream)?.fields, keptIn: 'kanboard' });
  const whole = revisionsOf(stream.revision).every((revision) => Shelf.onTask.entry(metadata, revision));
  return { missing: whole ? missing : [...missing, HISTORY], altered };
}

const revisionsOf = (last: number): number[] => Array.from({ length: last }, (_, index) => index + 1);

function historyOf(shelf: Shelf, metadata: Metadata, { stream }: Kept): Entry[] {
  const event = { type: 'lost', actor: 'store', at: 0 };
  return revisionsOf(stream.revision).map(
    (revision) => shelf.entry(metadata, revision) ?? { revision, eventId: null, event, from: '', to: '' },
  );
}
