import type { Command } from 'commander';
import { openBrowser } from '../browser.ts';
import { examples } from '../help.ts';
import { findItem, withCollector } from '../session.ts';
import { note, report } from '../terminal.ts';

export function define(command: Command): void {
  command
    .argument('[id]', 'open this item: an id, or the start of one')
    .option('--print', 'only print the link')
    .addHelpText('after', examples('pawl open', 'pawl open inc-3f9a', 'pawl open --print'))
    .action((prefix: string | undefined, flags: { print?: true }) =>
      withCollector(command, async (session) => {
        const item = prefix === undefined ? '' : `/${encodeURIComponent((await findItem(session, prefix)).id)}`;
        const url = (await session.api.post<{ url: string }>('/session/link', {})).url + item;
        const opened = !flags.print && !session.json && (await openBrowser(url));
        note(`${opened ? 'Opening the board. ' : ''}This link signs one browser in, within two minutes:`);
        report(session, { url }, () => url);
      }),
    );
}
