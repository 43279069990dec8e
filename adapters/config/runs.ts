// What supervised runs are given: gates and resolvers in the config, and a plan in a file of its own.
import * as z from 'zod';
import { phase } from '../../core/attempt/results.ts';
import { wish } from './agents.ts';
import * as field from './fields.ts';
import { readText } from './locate.ts';
import { suggest } from './nearest.ts';
import { parseYaml } from './parse.ts';

/** A pattern that could match nothing in a repository would protect nothing, and say so to nobody. */
const glob = field.text
  .transform((pattern) => pattern.replace(/^\.?\//, ''))
  .refine((pattern) => !/^$|(?:^|\/)\.\.?(?:\/|$)|^[/~]|\/\//.test(pattern), 'must be a path within the repository')
  .refine((pattern) => !/^!|\{.*,.*\}|\\/.test(pattern), 'may use *, **, ? and [a-z], but not !, {a,b} or \\');

const gate = z.strictObject({
  argv: field.argv,
  protected: z.array(glob).default([]),
  canary: field.argv.optional(),
  install: field.argv.optional(),
});

export type Gate = z.output<typeof gate> & { readonly id: string };

export const runSettings = {
  gates: z.record(field.name, gate).transform(field.withIds).default([]),
  resolvers: z.array(z.strictObject({ ...wish, calls: field.positive.default(1) })).default([]),
};

export const plan = z.strictObject({
  title: field.text.max(1_000),
  phases: z.array(z.strictObject(phase.shape)).min(1, 'needs at least one phase').max(100),
});

export type Plan = z.output<typeof plan>;

/** Throws a `ConfigError`. */
export const loadPlan = (file: string): Plan => parseYaml(plan, readText(file), file).data;

export function unknownGates(gates: readonly Gate[], phases: Plan['phases']): { field: string; message: string }[] {
  const names = gates.map(({ id }) => id);
  return phases.flatMap(({ gate: name }, index) => {
    if (names.includes(name)) return [];
    const advice = names.length > 0 ? suggest(name, names) : 'The config has no `gates`.';
    return [{ field: `phases.${index}.gate`, message: `cannot be "${name}". ${advice}` }];
  });
}
