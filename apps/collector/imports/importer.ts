// Turns rows of history into items. A row is created once, and after that only compared and, where it can be, repaired.
import type { Config } from '../../../adapters/config/index.ts';
import { IMPORT, recordOf } from '../../../adapters/history/record.ts';
import type { RowResult } from '../../../adapters/history/send.ts';
import { HistoryError, type Row, stateOf, unknownStatus } from '../../../adapters/history/source.ts';
import { DESK } from '../../../core/desk/index.ts';
import type { Engine } from '../../../core/engine/engine.ts';
import type { Store, Stream } from '../../../core/engine/store.ts';
import { LADDER } from '../../../core/trust/protocol.ts';
import { work, type WorkSnapshot } from '../../../core/work/index.ts';
import type { Cards } from '../storage.ts';

export interface Destination {
  readonly engine: Engine;
  readonly store: Store;
  readonly cards: Cards | null;
}

export interface Batch {
  readonly source: string;
  readonly dryRun: boolean;
  readonly rows: readonly Row[];
}

type Verdict = Omit<RowResult, 'id'>;
type Mapping = Pick<Config, 'taxonomy' | 'import'>;

const conflict = (problem: string): Verdict => ({ outcome: 'conflicted', problem });

/** Resolves once the rows are stored and their cards written. */
export async function importRows(to: Destination, mapping: Mapping, batch: Batch): Promise<RowResult[]> {
  const { statuses } = mapping.import;
  const unknown = batch.rows.filter((row) => stateOf(row, statuses) === undefined);
  if (unknown.length > 0) throw new HistoryError(unknown.map((row) => `${row.id}: ${unknownStatus(row, statuses)}`));

  const ids = batch.rows.map(({ id }) => id);
  await to.cards?.board.caughtUp(ids);
  const results = await Promise.all(
    batch.rows.map(async (row) => ({ id: row.id, ...(await importRow(to, mapping, batch, row)) })),
  );
  await to.cards?.board.caughtUp(ids);
  return results;
}

async function importRow(to: Destination, mapping: Mapping, batch: Batch, row: Row): Promise<Verdict> {
  const { id } = row;
  const record = recordOf(row, batch.source, mapping.taxonomy);
  let stream = (await to.store.load(id))?.stream;
  if (stream === undefined) {
    const clash = [DESK, LADDER].includes(id) ? 'Pawl uses this id itself.' : await to.cards?.audit.clash(id);
    if (clash) return conflict(clash);
    if (batch.dryRun) return { outcome: 'created' };
    const resolved = stateOf(row, mapping.import.statuses) === 'resolved';
    const sent = await to.engine.send(work, id, { type: 'import', id, ...record, resolved }, { actor: 'system' });
    if (sent.ok) return { outcome: 'created' };
    // Another import got there first.
    stream = sent.stream;
  }

  const item = stream as Stream<WorkSnapshot>;
  const filing = stream.machine === work.name ? item.snapshot.context.filing : undefined;
  if (filing?.source.kind !== IMPORT) return conflict('An item that is not known as an import has this id.');
  if (filing.requestHash !== record.filing.requestHash) {
    return conflict(`The row has changed since it was imported: ${changes(filing.source.details['row'] as Row, row)}.`);
  }
  return to.cards ? repair(to.cards, item, batch.dryRun) : { outcome: 'unchanged' };
}

function changes(was: Row, is: Row): string {
  const text = (value: unknown): string => JSON.stringify(value ?? null);
  return Object.keys({ ...was, ...is })
    .filter((field) => text(was[field]) !== text(is[field]))
    .join(', ');
}

/** What is missing is restored. What is there but different is someone's edit, and stays. */
async function repair({ audit }: Cards, item: Stream<WorkSnapshot>, dryRun: boolean): Promise<Verdict> {
  const found = await audit.examine(item);
  if ('clash' in found) return conflict(found.clash);
  if (found.missing.length === 0) return { outcome: 'unchanged' };
  if (dryRun || (await audit.restore(item, found.altered))) return { outcome: 'repaired' };
  return conflict('The item changed while it was being repaired. Import it again.');
}

/** The ids that do not exist exactly once, in the store and on the board. */
export async function census(
  { store, cards }: Destination,
  ids: readonly string[],
): Promise<Omit<RowResult, 'outcome'>[]> {
  const tasks = await cards?.audit.census();
  const problems = [];
  for (const id of ids) {
    const count = tasks ? (tasks.get(id) ?? 0) : 1;
    if (!(await store.load(id))) problems.push({ id, problem: 'It is not in the store.' });
    else if (count !== 1) problems.push({ id, problem: `${count} Kanboard tasks have this id as their reference.` });
  }
  return problems;
}
