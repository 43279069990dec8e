// Opens the store that the config names, and the Kanboard board if there is one.
import { existsSync } from 'node:fs';
import { type Config, isPostgres, layoutOf, readText } from '../../adapters/config/index.ts';
import type { Audit, Board, Following, Kanboard } from '../../adapters/kanboard/index.ts';
import { openSqliteStore } from '../../adapters/sql/sqlite.ts';
import type { SqlStore } from '../../adapters/sql/store.ts';
import type { Observer } from '../../core/engine/host.ts';
import { type Store, StoreError } from '../../core/engine/store.ts';

export interface Cards {
  readonly board: Board;
  readonly audit: Audit;
}

export interface Storage {
  readonly store: Store;
  readonly observers: readonly Observer[];
  /** Starts taking drags from the board. Null where there is no Kanboard. */
  attach(following: Omit<Following, 'pollMs'>): Cards | null;
  /** Call it once the engine has closed. */
  close(): Promise<void>;
}

export async function openSqlStore({ home, store }: Pick<Config, 'home' | 'store'>): Promise<SqlStore> {
  if (!isPostgres(store)) return openSqliteStore(layoutOf(home).store);
  const { openPostgresStore } = await import('../../adapters/sql/postgres.ts');
  return openPostgresStore(store);
}

export async function connectKanboard({ url, project, tokenFile }: NonNullable<Config['kanboard']>): Promise<Kanboard> {
  const { Kanboard } = await import('../../adapters/kanboard/index.ts');
  return new Kanboard({ url, project, token: readText(tokenFile).trim() });
}

export async function openStorage(config: Pick<Config, 'home' | 'store' | 'kanboard'>): Promise<Storage> {
  if (existsSync(layoutOf(config.home).restoring)) {
    throw new StoreError('store-damaged', 'A restore into this store did not finish. Empty it, and restore again.');
  }
  if (!config.kanboard) {
    const store = await openSqlStore(config);
    return { store, observers: [], attach: () => null, close: () => store.close() };
  }

  const { Audit, Board, KanboardStore, workFormat } = await import('../../adapters/kanboard/index.ts');
  const { poll: pollMs } = config.kanboard;
  const kanboard = await connectKanboard(config.kanboard);
  const store =
    config.store === 'kanboard'
      ? await KanboardStore.open({ kanboard, index: await openSqliteStore(':memory:'), format: workFormat })
      : await openSqlStore(config);
  const board = new Board(kanboard, store);
  return {
    store,
    observers: [board.observer],
    attach(following) {
      void board.follow({ ...following, pollMs });
      return { board, audit: new Audit(kanboard, store, board, following.engine) };
    },
    async close() {
      board.close();
      await store.close();
      await kanboard.close();
    },
  };
}
