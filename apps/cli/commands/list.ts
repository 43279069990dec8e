import type { Command } from 'commander';
import { examples } from '../help.ts';
import { listItems, withFilters } from '../listing.ts';

export function define(command: Command): void {
  withFilters(command)
    .addHelpText('after', examples('pawl list', 'pawl list --attention', 'pawl list --state approved --json'))
    .action(() => listItems(command));
}
