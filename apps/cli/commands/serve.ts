import { once } from 'node:events';
import type { Command } from 'commander';
import { HomeInUseError, startCollector, type Collector } from '../../collector/index.ts';
import { Failure } from '../failure.ts';
import { globalsOf, type Globals } from '../globals.ts';
import { examples } from '../help.ts';
import { interruption } from '../interruption.ts';
import { note, report } from '../terminal.ts';

export function define(command: Command): void {
  command
    .addHelpText(
      'after',
      '\nIt runs until Ctrl-C or SIGTERM. Attempts carry on without it, and the next one adopts them.',
    )
    .addHelpText('after', examples('pawl serve', 'pawl serve --config /srv/shop/pawl.yaml --json'))
    .action(() => serve(globalsOf(command)));
}

async function serve(globals: Globals): Promise<void> {
  const stopped = once(interruption(), 'abort');
  const collector = await start(globals);
  const { url, home } = collector;
  report(globals, { url, home }, () => `Listening on ${url}, with its data in ${home}.`);
  note(`In another terminal: ${globals.pawl} file "What is wrong", or ${globals.pawl} open`);
  await stopped;
  await collector.close();
}

async function start({ config, pawl }: Globals): Promise<Collector> {
  try {
    return await startCollector(config);
  } catch (error) {
    if (error instanceof HomeInUseError)
      throw new Failure(error.code, error.message, [`\`${pawl} list\` talks to that one.`]);
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (syscall === 'listen') throw new Failure('cannot-listen', message, [`Choose another \`listen\` in ${config}.`]);
    throw error;
  }
}
