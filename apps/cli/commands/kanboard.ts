import type { Command } from 'commander';
import type { Repairs } from '../../../adapters/kanboard/index.ts';
import { examples } from '../help.ts';
import { withCollector } from '../session.ts';
import { clean, report } from '../terminal.ts';

export function define(command: Command): void {
  command
    .command('repair')
    .description("restore each card's missing or altered metadata from its item's record")
    .addHelpText('after', examples('pawl kanboard repair'))
    .action((_: unknown, repair: Command) =>
      withCollector(repair, async (session) => {
        const repairs = await session.api.post<Repairs>('/kanboard/repair', {}, { timeoutMs: 3_600_000 });
        report(session, repairs, ({ repaired, unrepaired }) =>
          clean([`Repaired ${repaired.length}.`, ...unrepaired.map((id) => `${id} could not be repaired.`)].join('\n')),
        );
        if (repairs.unrepaired.length > 0) process.exitCode = 1;
      }),
    );
}
