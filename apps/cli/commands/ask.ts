import { Option, type Command } from 'commander';
import { deadlineOf } from '../deadline.ts';
import { examples } from '../help.ts';
import { standing } from '../render.ts';
import { actOn, findItem, withCollector } from '../session.ts';
import { report } from '../terminal.ts';

interface Flags {
  readonly scope?: string;
  readonly default?: string;
  readonly deadline?: number;
  readonly remedy?: string;
}

export function define(command: Command): void {
  command
    .argument('<incident>', "a monitor's incident, or the start of its id")
    .argument('[question]', 'what the owner should know in order to answer')
    .option('--scope <scope>', 'refuse unless the incident is still sev:low, or sev:high')
    .addOption(
      new Option('--default <choice>', 'what applies at the deadline, from rung 2 (default: yes)').choices([
        'yes',
        'no',
      ]),
    )
    .option('--deadline <when>', 'sooner than 24 hours: 15m, 2h, 18:30 or a whole time', (text) => deadlineOf(text))
    .option('--remedy <name>', 'ask about this remediation, not about a fix')
    .addHelpText(
      'after',
      examples('pawl ask 3f9a "Checkout fails for 40 users" --deadline 2h', 'pawl ask 3f9a --remedy restart'),
    )
    .action((prefix: string, text: string | undefined, flags: Flags) =>
      withCollector(command, async (session) => {
        const { scope, deadline, remedy } = flags;
        const input = { text, scope, default: flags.default, deadline, remedy };
        const { incident } = await actOn(
          session,
          await findItem(session, prefix),
          remedy ? 'ask-remedy' : 'ask',
          input,
        );
        const question = await findItem(session, (remedy ? incident!.remedyQuestion : incident!.question)!);
        report(session, question, () => standing(session.pawl, question));
      }),
    );
}
