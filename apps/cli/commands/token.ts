import { Argument, type Command } from 'commander';
import { findCollector } from '../../../adapters/config/locate.ts';
import { credentialFor, delegates, type Delegate } from '../../collector/credentials.ts';
import { globalsOf } from '../globals.ts';
import { examples } from '../help.ts';
import { report } from '../terminal.ts';

export function define(command: Command): void {
  command
    .addArgument(new Argument('<actor>', 'who it is for').choices(delegates))
    .option('--renew', 'replace their credential, which ends the old one at once')
    .addHelpText('after', examples('pawl token assistant', 'pawl token supervisor --renew'))
    .action(async (actor: Delegate, flags: { renew?: true }) => {
      const globals = globalsOf(command);
      const { home } = await findCollector(globals.config);
      report(globals, { actor, token: credentialFor(home, actor, flags) }, ({ token }) => token);
    });
}
