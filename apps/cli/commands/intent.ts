import { randomUUID } from 'node:crypto';
import type { Command } from 'commander';
import type { Item } from '../../../core/item/index.ts';
import { follow, isAtRest, wantsToFollow, withFollow } from '../follow.ts';
import { globalsOf } from '../globals.ts';
import { examples } from '../help.ts';
import { standing } from '../render.ts';
import { withCollector } from '../session.ts';
import { report } from '../terminal.ts';

interface Flags {
  readonly description?: string;
  readonly priority?: string;
  readonly requestId?: string;
  readonly acceptance?: string[];
  readonly idea?: true;
}

export function define(command: Command): void {
  filing(command.command('add').summary('file an intent, or an idea; nothing starts'), 'intent')
    .option('-a, --acceptance <criterion...>', 'what must be true when it is done')
    .option('--idea', 'file it as an idea, to be refined into a plan');
  filing(withFollow(command.command('research').summary('ask a read-only researcher for a report')), 'research');

  command
    .command('import')
    .summary('file each Markdown file in a folder, once')
    .argument('<folder>', 'a folder, or one file')
    .action(async (folder: string, _: unknown, called: Command) => {
      const { fileIntents, readIntents } = await import('../intents.ts');
      const intents = readIntents(folder, globalsOf(called).config);
      await withCollector(called, async (session) => {
        const counts = await fileIntents(session, intents);
        report(
          session,
          counts,
          () => `${counts.created} created, ${counts.unchanged} unchanged, ${counts.conflicted} conflicted.`,
        );
        if (counts.conflicted > 0) process.exitCode = 1;
      });
    });

  command.addHelpText(
    'after',
    examples(
      'pawl intent add "Export orders as CSV" --acceptance "It opens in a spreadsheet"',
      'pawl intent add "Gift cards" --idea',
      'pawl intent research "Why is checkout slow?"',
      'pawl intent import plans/',
    ),
  );
}

function filing(command: Command, kind: 'intent' | 'research'): Command {
  return command
    .argument('<title>')
    .option('-d, --description <text>', 'more about it')
    .option('-p, --priority <P0-P3>', 'P0 is the most urgent (default: P2)')
    .option('--request-id <id>', 'filing again with the same id gives the same item')
    .action((title: string, { description, priority, requestId = randomUUID(), acceptance, idea }: Flags) =>
      withCollector(command, async (session) => {
        const request = { requestId, title, description, priority: priority?.toUpperCase(), acceptance, idea };
        const path = kind === 'intent' ? '/intents' : '/research';
        const filed = (await session.api.post<Record<string, Item>>(path, request, { timeoutMs: 120_000 }))[kind]!;
        const item = wantsToFollow(command, session) && !isAtRest(filed) ? await follow(session, filed.id) : filed;
        report(session, { [kind]: item }, () => standing(session.pawl, item));
      }),
    );
}
