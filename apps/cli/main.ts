#!/usr/bin/env node
import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { commands } from './commands/index.ts';
import { exitCodeOf } from './failure.ts';
import { examples } from './help.ts';

const program = new Command('pawl')
  .description('Takes an incident to a reviewed, verified deploy.')
  .version(manifest.version)
  .addOption(new Option('--config <file>', 'the config file').default('pawl.yaml').env('PAWL_CONFIG'))
  .option('--json', 'report as JSON on standard output')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help for usage and examples.')
  .addHelpText('after', examples('pawl demo', 'pawl init && pawl doctor', 'pawl serve', 'pawl file "Totals are wrong"'))
  .exitOverride();

for (const [name, { summary }] of Object.entries(commands)) program.command(name).description(summary);

// A command's flags and code are loaded only once it is chosen.
program.hook('preSubcommand', async (_, command) => (await commands[command.name()]?.load())?.define(command));

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

const words = process.argv.slice(2);
// Commander's own `help COMMAND` would skip the hook.
program.parseAsync(words[0] === 'help' ? [...words.slice(1), '--help'] : words, { from: 'user' }).catch((error) => {
  process.exitCode = exitCodeOf(error, program.opts()['json'] === true);
});
