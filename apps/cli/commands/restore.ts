import { resolve } from 'node:path';
import type { Command } from 'commander';
import { loadConfig } from '../../../adapters/config/index.ts';
import { describeGap } from '../../collector/backup/format.ts';
import { restore } from '../../collector/backup/restore.ts';
import { globalsOf } from '../globals.ts';
import { examples } from '../help.ts';
import { clean, note, report } from '../terminal.ts';

export function define(command: Command): void {
  command
    .argument('<folder>', 'what `pawl backup` wrote')
    .addHelpText('after', "\nThe config's store may be of any kind, but must be empty, with no collector running.")
    .addHelpText('after', examples('pawl restore /srv/backups/monday'))
    .action(async (given: string) => {
      const globals = globalsOf(command);
      const summary = await restore(loadConfig(globals.config), resolve(given));
      report(globals, summary, ({ items, takenAt }) => `Restored the backup of ${takenAt}. Items: ${items}.`);
      for (const gap of summary.missing) note(clean(describeGap(gap)));
      note(`Next: ${globals.pawl} serve`);
    });
}
