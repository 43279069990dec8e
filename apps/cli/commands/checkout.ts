import type { Command } from 'commander';
import type { Checkout } from '../../collector/takeover.ts';
import { examples } from '../help.ts';
import { findItem, itemPath, withCollector } from '../session.ts';
import { clean, note, report } from '../terminal.ts';

export function define(command: Command): void {
  command
    .argument('<id>', 'an id, or the start of one')
    .addHelpText('after', examples('cd "$(pawl checkout inc-3f9a)"'))
    .action((prefix: string) =>
      withCollector(command, async (session) => {
        const { id } = await findItem(session, prefix);
        const checkout = await session.api.post<Checkout>(`${itemPath(id)}/checkout`, {});
        const { path, current, conflicts } = checkout;
        if (!current) note('This checkout is older than the work. Edits are carried over; move it away for a new one.');
        if (conflicts.length > 0) note(clean(`The work conflicts with the branch in: ${conflicts.join(', ')}`));
        note(`Edit the files, then run \`${session.pawl} submit ${id}\`.`);
        report(session, checkout, () => path);
      }),
    );
}
