// What `list` and `search` share: the filters, the paging and the table.
import { InvalidArgumentError, type Command } from 'commander';
import type { Item } from '../../core/item/index.ts';
import { itemTable } from './render.ts';
import { pageOf, withCollector, type Page } from './session.ts';
import { note, print, printJson } from './terminal.ts';

const MAX_PAGE = 1_000;

interface Filters {
  readonly kind?: string;
  readonly state?: string;
  readonly attention?: true;
  readonly after?: string;
  readonly limit: number;
  readonly all?: true;
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

export const withFilters = (command: Command): Command =>
  command
    .option('--kind <kind>', 'only incidents, intents, runs and so on: incident, intent, …')
    .option('--state <state>', 'only items in this state')
    .option('--attention', 'only items that need a person')
    .option('-n, --limit <count>', 'at most this many', wholeNumber, 100)
    .option('--all', 'every match, however many')
    .option('--after <cursor>', 'continue from the `next` of an earlier --json');

export const listItems = (command: Command, q?: string): Promise<void> =>
  withCollector(command, async (session) => {
    const { kind, state, attention, after, limit, all } = command.opts<Filters>();
    const filters = Object.entries({ kind, state, attention, q }).filter(([, value]) => value !== undefined);
    const query = Object.fromEntries(filters.map(([name, value]) => [name, String(value)]));

    const wanted = all ? Infinity : limit;
    const items: Item[] = [];
    let next: Page['next'] = after ?? null;
    do {
      const size = String(Math.min(wanted - items.length, MAX_PAGE));
      const page = await pageOf(session, { ...query, limit: size, ...(next !== null && { after: next }) });
      items.push(...page.items);
      next = page.next;
    } while (next !== null && items.length < wanted);

    if (session.json) return printJson({ items, next });
    if (items.length > 0) print(itemTable(items));
    else note(filters.length > 0 ? 'Nothing matches.' : `No items yet. File one: ${session.pawl} file "What is wrong"`);
    if (next !== null) note('There are more. Add --all, or a larger --limit.');
  });
