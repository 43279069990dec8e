import type { Command } from 'commander';
import { globalsOf } from '../globals.ts';
import { examples } from '../help.ts';

export function define(command: Command): void {
  command
    .option('--headless', 'exit when the job is done')
    .addHelpText('after', examples('pawl demo', 'pawl demo --headless --json'))
    .action(async ({ headless = false }: { headless?: boolean }) => {
      const { runDemo } = await import('../../demo/index.ts');
      await runDemo({ headless, json: globalsOf(command).json });
    });
}
