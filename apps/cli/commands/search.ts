import type { Command } from 'commander';
import { examples } from '../help.ts';
import { listItems, withFilters } from '../listing.ts';

export function define(command: Command): void {
  withFilters(command)
    .argument('<words...>', 'each must start a word of the item, in any letter case')
    .addHelpText('after', examples('pawl search checkout total', 'pawl search timeout --state resolved'))
    .action((words: string[]) => listItems(command, words.join(' ')));
}
