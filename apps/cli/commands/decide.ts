import type { Command } from 'commander';
import { examples } from '../help.ts';
import { standing } from '../render.ts';
import { actOn, findItem, withCollector } from '../session.ts';
import { report } from '../terminal.ts';

export function define(command: Command): void {
  command
    .argument('<incident>', "a monitor's incident, or the start of its id")
    .option('--reason <text>', 'why it should be fixed')
    .option('--scope <scope>', 'refuse unless the incident is still sev:low, or sev:high')
    .option('--remedy <name>', 'run this remediation once, in place of a fix')
    .addHelpText(
      'after',
      examples('pawl decide 3f9a --reason "Every checkout fails"', 'pawl decide 3f9a --remedy restart'),
    )
    .action((prefix: string, { reason, scope, remedy }: { reason?: string; scope?: string; remedy?: string }) =>
      withCollector(command, async (session) => {
        const incident = await findItem(session, prefix);
        const decided = await (remedy
          ? actOn(session, incident, 'remediate', { remedy, scope })
          : actOn(session, incident, 'decide', { reason, scope }));
        const item = remedy ? await findItem(session, decided.incident!.remedyQuestion!) : decided;
        report(session, item, () => standing(session.pawl, item));
      }),
    );
}
