// A command's conversation with the collector.
import type { Command } from 'commander';
import { ConfigError } from '../../adapters/config/errors.ts';
import { findCollector } from '../../adapters/config/locate.ts';
import { ControlError, controlClient, type ControlClient } from '../../adapters/control/index.ts';
import type { Item } from '../../core/item/index.ts';
import { badUsage, Failure } from './failure.ts';
import { globalsOf, type Globals } from './globals.ts';
import { oneLine } from './terminal.ts';

export interface Session extends Globals {
  readonly api: ControlClient;
}

export interface Page {
  readonly items: Item[];
  readonly next: string | null;
}

/** Runs `work` against the config's collector. A failed call becomes a `Failure` that says what to do. */
export async function withCollector(command: Command, work: (session: Session) => Promise<void>): Promise<void> {
  const globals = globalsOf(command);
  const api = controlClient({
    ...(await findCollector(globals.config)),
    token: process.env['PAWL_TOKEN'] || undefined,
  });
  try {
    await work({ ...globals, api });
  } catch (error) {
    const failure = error instanceof ControlError ? explain(error, globals) : error;
    throw failure instanceof Failure && failure.code === 'no-collector' ? await firstToMend(failure, globals) : failure;
  } finally {
    await api.close();
  }
}

/** A bad config may be why no collector was found, and none would start on it. */
async function firstToMend(noCollector: Failure, { config }: Globals): Promise<Failure> {
  const { loadConfig } = await import('../../adapters/config/load.ts');
  try {
    loadConfig(config);
    return noCollector;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return new Failure(error.code, error.message, [noCollector.message, ...noCollector.instead], 2);
  }
}

/** `instead` is the caller's own advice, if it has any. */
export function explain(error: ControlError, { config, pawl }: Globals, instead: readonly string[] = []): Failure {
  const { failure, code, message, status } = error;
  if (failure === 'unresolved' || failure === 'unreachable') {
    const advice = [`Start one with \`${pawl} serve\`.`, ...instead];
    return new Failure(
      'no-collector',
      failure === 'unresolved' ? message : `No collector answers for ${config}. ${message}`,
      advice,
    );
  }
  if (status === 400 || status === 413) return new Failure(code, message, instead, 2);
  const advice =
    failure === 'refused' && !error.transient ? [] : [`\`${pawl} doctor\` tests every edge, and says what to mend.`];
  return new Failure(code, message, [...instead, ...advice]);
}

export const itemPath = (id: string): string => `/items/${encodeURIComponent(id)}`;

/** With a revision, it is refused if the item has changed since. */
export const actOn = (
  { api }: Session,
  { id, revision }: { id: string; revision?: number },
  action: string,
  input: object,
): Promise<Item> => api.post<Item>(`${itemPath(id)}/actions/${action}`, { ...input, revision });

export const pageOf = ({ api }: Session, query: Record<string, string>): Promise<Page> =>
  api.get<Page>(`/items?${new URLSearchParams(query).toString()}`);

/** The item with this id, or the only one whose id starts with it. */
export async function findItem(session: Session, prefix: string): Promise<Item> {
  const advice = `\`${session.pawl} list\` shows the ids.`;
  if (prefix.trim() === '') throw badUsage('The id is empty.', advice);
  try {
    return await session.api.get<Item>(itemPath(prefix));
  } catch (error) {
    if (!(error instanceof ControlError && error.status === 404)) throw error;
  }
  const { items } = await pageOf(session, { prefix, limit: '10' });
  const [only, another] = items;
  if (!only) throw new Failure('not-found', `No item's id starts with "${prefix}".`, [advice]);
  if (!another) return session.api.get<Item>(itemPath(only.id));
  const candidates = items.map(({ id, title }) => `  ${id}  ${oneLine(title)}`);
  throw new Failure('ambiguous-id', `More than one id starts with "${prefix}". Give more of it:`, candidates, 2);
}
