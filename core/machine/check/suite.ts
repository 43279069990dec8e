import type { Machine } from '../compile.ts';
import { generalRules } from './general.ts';
import type { Rule } from './rule.ts';
import { solo, type SoloOptions } from './solo.ts';
import type { Story } from './story.ts';
import { machinesOf, type World } from './world.ts';

/** All that is known of some tables. */
export interface Suite {
  readonly worlds: readonly World[];
  readonly rules: readonly Rule[];
  readonly stories: readonly Story[];
  /** The mutants that no behaviour can tell from the original, by name, each with the reason. */
  readonly equivalents: Readonly<Record<string, string>>;
}

/** What a module exports. Tables, worlds, rules and stories may go by any name, singly or in arrays. */
export type Exports = Readonly<Record<string, unknown>> &
  Pick<SoloOptions, 'samples' | 'within'> & { readonly equivalents?: Suite['equivalents'] };

/** A table that is in no world gets one of its own, and every table gets the general rules. */
export function suiteOf(exports: Exports): Suite {
  const { samples, within, equivalents = {} } = exports;
  refuseMisspeltRules(exports);
  const worlds = having<World>(exports, 'streams');
  const stories = having<Story>(exports, 'lines');
  const alone = machinesIn(exports).filter((machine) => !machinesOf(worlds).includes(machine));
  const own = (machine: Machine): SoloOptions['samples'] => {
    const others = alone.filter((other) => other !== machine);
    // A sample that no table takes is kept, so that its misspelt type is reported.
    const theirs = (type: string): boolean =>
      !machine.table.events[type] && others.some(({ table }) => table.events[type]);
    return Object.fromEntries(Object.entries(samples ?? {}).filter(([type]) => !theirs(type)));
  };
  const rules = [...generalRules, ...having<Rule>(exports, 'always'), ...having<Rule>(exports, 'atRest')];
  return {
    worlds: [...worlds, ...alone.map((machine) => solo(machine, { samples: own(machine), within }))],
    rules: [...new Set(rules)],
    stories,
    equivalents,
  };
}

/** The tables that a module exports, by themselves or in its worlds. */
export const machinesIn = (exports: Exports): Machine[] => [
  ...new Set([...having<Machine>(exports, 'places'), ...machinesOf(having<World>(exports, 'streams'))]),
];

/** A name with a function and no clause was surely meant as a rule, and to skip it would be a false pass. */
function refuseMisspeltRules(exports: Exports): void {
  const known = ['always', 'atRest', 'places', 'streams', 'lines'];
  for (const value of having<{ name: unknown }>(exports, 'name')) {
    const [stray] = Object.entries(value).find(([, field]) => typeof field === 'function') ?? [];
    if (stray === undefined || known.some((field) => field in value)) continue;
    const name = JSON.stringify(value.name);
    throw new Error(
      `${name} has \`${stray}\`, but a rule needs \`always\` or \`atRest\`. If it is no rule, do not export it.`,
    );
  }
}

function having<T>(exports: Exports, field: keyof T & string): T[] {
  const values: unknown[] = Object.values(exports).flat();
  return [...new Set(values.filter((value) => typeof value === 'object' && value !== null && field in value))] as T[];
}
