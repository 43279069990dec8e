// Watching an item until it ends or needs a person. The collector may restart meanwhile; the work carries on.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { ControlError } from '../../adapters/control/index.ts';
import type { Item } from '../../core/item/index.ts';
import { stateOf } from './render.ts';
import { itemPath, type Session } from './session.ts';
import { note, oneLine, paint } from './terminal.ts';

const PATIENCE_MS = 120_000;
const RETRY_MS = 500;

export const withFollow = (command: Command): Command =>
  command
    .option('-f, --follow', 'show progress until the item ends or needs you (the default on a terminal)')
    .option('--no-follow', 'return at once');

export const wantsToFollow = (command: Command, { json }: Session): boolean =>
  command.opts<{ follow?: boolean }>().follow ?? (process.stdout.isTTY && !json);

/** Nothing more will happen unless a person acts. */
export const isAtRest = ({ display }: Item): boolean =>
  display.attention || display.waitingOn === null || display.waitingOn === 'person';

/** Calls `see` with the item as it is and after each change, until it comes to rest. */
export async function watch({ api }: Session, id: string, see: (item: Item) => void | Promise<void>): Promise<Item> {
  let lostAt: number | null = null;
  const look = async (): Promise<Item | undefined> => {
    const item = await api.get<Item>(itemPath(id));
    lostAt = null;
    await see(item);
    return isAtRest(item) ? item : undefined;
  };

  for (;;) {
    const hangUp = new AbortController();
    try {
      // Listening starts before the first look, so that no change falls between the two.
      const events = await api.events('/events', { signal: hangUp.signal });
      const first = await look();
      if (first) return first;
      for await (const { data } of events) {
        const item = data.includes(JSON.stringify(id)) ? await look() : undefined;
        if (item) return item;
      }
    } catch (error) {
      if (!(error instanceof ControlError && error.transient)) throw error;
      if (lostAt === null) note('The collector has stopped answering. Waiting for it to come back…');
      lostAt ??= performance.now();
      if (performance.now() - lostAt > PATIENCE_MS) throw error;
    } finally {
      hangUp.abort();
    }
    await sleep(RETRY_MS);
  }
}

/** Prints a line of progress for each change. The exit code is 1 if the item stops for a reason, or is cancelled. */
export async function follow(session: Session, id: string): Promise<Item> {
  if (process.stderr.isTTY) note(paint('dim', 'Ctrl-C stops watching. The work goes on.'));
  let last = '';
  const item = await watch(session, id, (now) => {
    const explanation = oneLine(now.display.explanation);
    if (stateOf(now) + explanation === last) return;
    last = stateOf(now) + explanation;
    note(`${paint('dim', new Date().toTimeString().slice(0, 8))}  ${stateOf(now)}  ${explanation}`);
  });
  if (item.reason !== null || item.display.goal === 'cancelled') process.exitCode = 1;
  return item;
}
