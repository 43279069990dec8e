import { isAbsolute, normalize } from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import { DEFAULT_MAX_STATES } from '../../../core/machine/check/explore.ts';
import { check, inWords, suiteOf } from '../../../core/machine/check/index.ts';
import { globalsOf } from '../globals.ts';
import { examples } from '../help.ts';
import { loadTables } from '../tables.ts';
import { clean, note, oneLine, report } from '../terminal.ts';

const PROGRESS_MS = 1_000;

export function define(command: Command): void {
  command
    .argument('[module]', "a JavaScript module that exports tables and rules (default: Pawl's own)")
    .option('--mutants', 'also break each guard, effect and row in turn, and see that a rule or a story notices')
    .option('--max-states <count>', 'give up on a world past this many states', wholeNumber, DEFAULT_MAX_STATES)
    .addHelpText('after', examples('pawl check', 'pawl check --mutants --json', 'pawl check ./refund.mjs'))
    .action(async (module: string | undefined, flags: { mutants?: boolean; maxStates: number }) => {
      const result = check(suiteOf(await loadTables(module)), { ...flags, progress: throttled() });
      report(globalsOf(command), result, () => clean(inWords(result, specifierOf(module))));
      if (flags.mutants && !result.mutants) note('No mutant was tried: the check must pass without them first.');
      if (!result.passed) process.exitCode = 1;
    });
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

function specifierOf(module: string | undefined): string {
  if (module === undefined) return 'pawl/rules';
  return isAbsolute(module) ? module : `./${normalize(module)}`;
}

/** The search never yields to a timer, so it is the reports that are thinned out. */
function throttled(): (sentence: string) => void {
  let last = performance.now();
  return (sentence) => {
    if (performance.now() - last < PROGRESS_MS) return;
    last = performance.now();
    note(oneLine(sentence));
  };
}
