import { Option, type Command } from 'commander';
import type { Entry } from '../../../core/engine/store.ts';
import type { Item } from '../../../core/item/index.ts';
import { follow } from '../follow.ts';
import { examples } from '../help.ts';
import { itemPage } from '../page.ts';
import type { Child } from '../render.ts';
import { findItem, itemPath, withCollector, type Session } from '../session.ts';
import { clean, columns, oneLine, report } from '../terminal.ts';

interface Flags {
  readonly follow?: true;
  readonly history?: true;
  readonly diff?: true;
}

export function define(command: Command): void {
  command
    .argument('<id>', 'an id, or the start of one')
    .option('-f, --follow', 'first show progress until the item ends or needs you')
    .option('--history', 'show every event instead')
    .addOption(new Option('--diff', 'show its change instead').conflicts('history'))
    .addHelpText(
      'after',
      examples('pawl show inc-3f9a', 'pawl show inc-3f9a --diff', 'pawl show inc-3f9a --follow --json'),
    )
    .action((prefix: string, flags: Flags) =>
      withCollector(command, async (session) => {
        const found = await findItem(session, prefix);
        const item = flags.follow ? await follow(session, found.id) : found;
        if (flags.history) return showHistory(session, item.id);
        if (flags.diff) return showDiff(session, item.id);
        const awaited = session.json ? [] : await awaitedBy(session, item);
        report(session, item, () => itemPage(session.pawl, item, awaited));
      }),
    );
}

/** Only the parent knows the order of its children. */
async function awaitedBy({ api }: Session, { id, parent }: Item): Promise<Child[]> {
  const siblings = parent === null ? [] : ((await api.get<Item>(itemPath(parent))).family?.children ?? []);
  const after = siblings.find((child) => child.id === id)?.after;
  return siblings.filter((sibling) => after?.includes(sibling.id));
}

async function showHistory(session: Session, id: string): Promise<void> {
  const history: Entry[] = [];
  for (let after: number | null = 0; after !== null;) {
    const page: { history: Entry[]; next: number | null } = await session.api.get(
      `${itemPath(id)}/history?after=${after}`,
    );
    history.push(...page.history);
    after = page.next;
  }
  const row = ({ revision, event, from, to }: Entry): string[] =>
    [String(revision), new Date(event.at).toISOString(), event.actor, event.type, from === to ? '' : `→ ${to}`].map(
      oneLine,
    );
  report(session, { history }, () => columns(history.map(row)));
}

async function showDiff(session: Session, id: string): Promise<void> {
  const diff = await session.api.text(`${itemPath(id)}/diff`);
  report(session, { diff }, () => clean(diff).trimEnd());
}
