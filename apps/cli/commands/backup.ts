import { resolve } from 'node:path';
import type { Command } from 'commander';
import { loadConfig } from '../../../adapters/config/index.ts';
import { backUp } from '../../collector/backup/backup.ts';
import { describeGap } from '../../collector/backup/format.ts';
import { globalsOf } from '../globals.ts';
import { examples } from '../help.ts';
import { clean, note, report } from '../terminal.ts';

export function define(command: Command): void {
  command
    .argument('<folder>', 'a new or empty folder')
    .addHelpText('after', '\nA collector may be running. Credentials, logs and workspaces are left out.')
    .addHelpText('after', examples('pawl backup /srv/backups/monday'))
    .action(async (given: string) => {
      const globals = globalsOf(command);
      const folder = resolve(given);
      const summary = await backUp(loadConfig(globals.config), folder);
      report(globals, { folder, ...summary }, ({ items }) => `Backed up to ${folder}. Items: ${items}.`);
      for (const gap of summary.missing) note(clean(describeGap(gap)));
    });
}
