import { Argument, type Command } from 'commander';
import { classNames, rungMeanings } from '../../../core/trust/rungs.ts';
import type { LadderView } from '../../collector/monitors/panel.ts';
import { examples } from '../help.ts';
import { withCollector } from '../session.ts';
import { columns, paint, report } from '../terminal.ts';

const ladderPage = ({ classes, fixes }: LadderView): string =>
  [
    columns([
      ['CLASS', 'RUNG', 'CEILING', 'PAWL'].map((heading) => paint('dim', heading)),
      ...classes.map(({ name, rung, ceiling }) => [name, String(rung), String(ceiling), rungMeanings[rung]]),
    ]),
    `New fixes: ${fixes.held ? 'held, ' : ''}${fixes.today} of ${fixes.perDay} today, ${fixes.waiting.length} waiting.`,
  ].join('\n');

export function define(command: Command): void {
  const act = (name: string, input: object = {}): Promise<void> =>
    withCollector(command, async (session) =>
      report(session, await session.api.post<LadderView>(`/ladder/actions/${name}`, input), ladderPage),
    );
  const move = (name: string, description: string): Command =>
    command
      .command(name)
      .description(description)
      .addArgument(new Argument('<class>').choices(classNames))
      .action((chosen: string) => act(name, { class: chosen }));

  command
    .addHelpText('after', examples('pawl trust', 'pawl trust promote incident-fix:sev:low', 'pawl trust hold'))
    .action(() =>
      withCollector(command, async (session) =>
        report(session, await session.api.get<LadderView>('/ladder'), ladderPage),
      ),
    );
  move('promote', 'move a class up one rung');
  move('correct', 'drop a class to rung 1');
  command
    .command('hold')
    .description('stop new fixes')
    .action(() => act('hold-fixes'));
  command
    .command('allow')
    .description('lift the hold')
    .action(() => act('allow-fixes'));
}
