// Reading every stream out of any kind of store, while a collector may be writing to it.
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { layoutOf, type Config } from '../../../adapters/config/index.ts';
import { StoreError, type Whole } from '../../../core/engine/index.ts';
import { connectKanboard, openSqlStore } from '../storage.ts';

const READINGS = 10;

export async function* recordsOf(config: Config): AsyncGenerator<Whole> {
  if (config.store === 'kanboard') return yield* await fromKanboard(config);
  if (config.store === 'sqlite' && !existsSync(layoutOf(config.home).store)) return;
  const store = await openSqlStore(config);
  try {
    yield* store.dump();
  } finally {
    await store.close();
  }
}

/** Kanboard has no transaction. Revisions only rise, so two readings that agree show one moment. */
async function fromKanboard(config: Config): Promise<Whole[]> {
  const { recover, workFormat } = await import('../../../adapters/kanboard/index.ts');
  const kanboard = await connectKanboard(config.kanboard!);
  const revisions = (records: Whole[]): unknown => records.map(({ stream }) => [stream.id, stream.revision]);
  async function read(): Promise<Whole[]> {
    const found = await kanboard.attempt((project) => recover(kanboard, project, workFormat));
    return found.map(({ stream, outbox, history, dueAt, listing }) => ({ stream, outbox, history, dueAt, listing }));
  }

  try {
    for (let earlier = await read(), readings = 1; readings < READINGS; readings++) {
      const later = await read();
      if (isDeepStrictEqual(revisions(earlier), revisions(later))) return later;
      earlier = later;
    }
    throw new StoreError(
      'store-in-use',
      `Kanboard changed during each of ${READINGS} readings. Try at a quieter time.`,
    );
  } finally {
    await kanboard.close();
  }
}
