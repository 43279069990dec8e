// What `list` and `search` share: the filters, the paging and the table.
import { InvalidArgumentError, type Command } from 'commander';
import { itemRow, itemTable } from './render.ts';
import { pageOf, withCollector, type Page, type Session } from './session.ts';
import { jsonOf, note, pour, print } from './terminal.ts';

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

type Query = Record<string, string>;

async function* pagesOf(session: Session, query: Query, { after, limit, all }: Filters): AsyncGenerator<Page> {
  let wanted = all ? Infinity : limit;
  let next: Page['next'] = after ?? null;
  do {
    const size = String(Math.min(wanted, MAX_PAGE));
    const page = await pageOf(session, { ...query, limit: size, ...(next !== null && { after: next }) });
    yield page;
    wanted -= page.items.length;
    next = page.next;
  } while (next !== null && wanted > 0);
}

/** One item to a line, as they come: a large store's would not fit in one string. */
async function pourJson(pages: AsyncIterable<Page>): Promise<void> {
  let [opening, count] = ['{"items":[', 0];
  let next: Page['next'] = null;
  for await (const page of pages) {
    await pour(opening + page.items.map((item) => `${count++ > 0 ? ',' : ''}\n${jsonOf(item)}`).join(''));
    [opening, next] = ['', page.next];
  }
  print(`\n],"next":${jsonOf(next)}}`);
}

async function printTable(pages: AsyncIterable<Page>, ifEmpty: string): Promise<void> {
  const rows: string[][] = [];
  let more = false;
  for await (const { items, next } of pages) {
    rows.push(...items.map(itemRow));
    more = next !== null;
  }
  if (rows.length > 0) print(itemTable(rows));
  else note(ifEmpty);
  if (more) note('There are more. Add --all, or a larger --limit.');
}

export const listItems = (command: Command, q?: string): Promise<void> =>
  withCollector(command, (session) => {
    const flags = command.opts<Filters>();
    const { kind, state, attention } = flags;
    const filters = Object.entries({ kind, state, attention, q }).filter(([, value]) => value !== undefined);
    const pages = pagesOf(session, Object.fromEntries(filters.map(([name, value]) => [name, String(value)])), flags);
    const advice = `No items yet. File one: ${session.pawl} file "What is wrong"`;
    return session.json ? pourJson(pages) : printTable(pages, filters.length > 0 ? 'Nothing matches.' : advice);
  });
