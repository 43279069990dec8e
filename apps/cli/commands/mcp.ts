import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Command } from 'commander';
import { findCollector } from '../../../adapters/config/locate.ts';
import { controlClient } from '../../../adapters/control/index.ts';
import { credentialFor } from '../../collector/credentials.ts';
import { assistantServer } from '../assistant.ts';
import { globalsOf } from '../globals.ts';
import { examples } from '../help.ts';

export function define(command: Command): void {
  command.addHelpText('after', examples('pawl mcp --config /srv/shop/pawl.yaml')).action(async () => {
    const address = await findCollector(globalsOf(command).config);
    // It never reads the owner's token, so no mistake here could release or answer for them.
    const api = controlClient({ ...address, token: credentialFor(address.home, 'assistant'), timeoutMs: 60_000 });
    serveStdio(() => assistantServer(api));
  });
}
