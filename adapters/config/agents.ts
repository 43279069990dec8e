import * as z from 'zod';
import type { ConfigFault } from './errors.ts';
import { argv, environment, flag, name, path, text, timeLimit, withIds } from './fields.ts';

export interface Named {
  readonly id: string;
  readonly aliases: readonly string[];
}

const aliases = z.array(name).default([]);

/** Refuses two entries that share a key, such as a name or a login. */
const distinct =
  <T extends { id: string }>(keysOf: (entry: T) => readonly string[], fault: ConfigFault = 'config-invalid') =>
  (entries: T[], context: z.RefinementCtx): void => {
    const owners = new Map<string, string>();
    for (const entry of entries) {
      for (const key of keysOf(entry)) {
        const message = `shares "${key}" with ${owners.get(key)}`;
        if (owners.has(key)) context.addIssue({ code: 'custom', path: [entry.id], message, params: { fault } });
        owners.set(key, entry.id);
      }
    }
  };

const namesOf = ({ id, aliases }: Named): string[] => [id, ...aliases];

const model = z.preprocess(
  (value) => (Array.isArray(value) ? { efforts: value } : value),
  z.strictObject({ efforts: z.array(name).default([]), aliases }),
);

const models = z
  .record(z.string().regex(/^(?!\d+$)[^\s-]\S{0,199}$/, 'is not a model name'), model)
  .transform(withIds)
  .superRefine(distinct(namesOf));

const accounts = z
  .record(name, z.strictObject({ home: path, aliases }))
  .transform(withIds)
  .refine((list) => list.length > 0, { error: 'lists no account', params: { fault: 'accounts-empty' } })
  .superRefine(distinct((account) => [...namesOf(account), account.home], 'accounts-duplicate'));

const permissions = z.array(z.enum(['safe', 'unsafe'])).min(1, 'must list safe, unsafe or both');

const shared = { aliases, models: models.default([]), timeout: timeLimit.prefault('30m'), ...environment };

const agent = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.enum(['codex', 'claude']),
    argv: argv.optional(),
    accounts,
    permissions: permissions.default(['safe']),
    ...shared,
  }),
  z.strictObject({
    kind: z.literal('command'),
    argv,
    accounts: accounts.default([]),
    permissions: permissions.default([]),
    ...shared,
  }),
]);

export const agents = z
  .record(
    name,
    agent.transform((entry) => ({ ...entry, argv: entry.argv ?? [entry.kind] })),
  )
  .transform(withIds)
  .refine((list) => list.length > 0, 'needs at least one agent')
  .superRefine(distinct(namesOf));

export type Agent = z.output<typeof agents>[number];
export type Account = Agent['accounts'][number];

/** A selection as the owner writes it. What is left out comes from the builder's, or is the agent's first. */
export const wish = {
  cli: text.optional(),
  model: text.optional(),
  effort: text.optional(),
  account: text.optional(),
  unsafe: flag.optional(),
};
