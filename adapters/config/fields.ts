// The kinds of value that sections are made of. Each takes YAML's text and gives what the program uses.
import { AsyncLocalStorage } from 'node:async_hooks';
import ms from 'ms';
import * as z from 'zod';
import { resolvePath } from './locate.ts';

/** The folder of the file being parsed, where its relative paths start. */
export const configFolder = new AsyncLocalStorage<string>();

export const fromConfig = (path: string): string => resolvePath(configFolder.getStore() ?? '.', path);

export const text = z.string().trim().min(1, 'is empty');

/** Never only digits, since an object would put such keys first and lose the config's order. */
export const name = z.string().regex(/^(?!\d+$)[\p{L}\p{N}][\p{L}\p{N}_.@+-]{0,63}$/u, {
  error: 'must be a name of at most 64 letters, digits and _.@+-, and not only digits',
});

export const flag = z.stringbool({ error: 'must be true or false' });

export const count = z
  .string({ error: 'must be a whole number' })
  .regex(/^\d[\d_]{0,14}$/, 'must be a whole number')
  .transform((digits) => Number(digits.replaceAll('_', '')));

export const positive = count.refine((value) => value > 0, 'must be at least 1');

/** Milliseconds. */
export const duration = z
  .string()
  .regex(/^\d+(\.\d+)? ?[a-z]+$/i, 'must be a number with a unit, such as 500ms, 60s, 30m, 2h or 7d')
  .transform((value) => ms(value as ms.StringValue) as number | undefined)
  .pipe(z.number({ error: 'has an unknown unit: use ms, s, m, h or d' }).transform(Math.round));

export const timeLimit = duration.refine((value) => value > 0 && value <= ms('7d'), 'must be above 0 and at most 7d');

export const path = text.transform(fromConfig);

export const url = z.url({ protocol: /^https?$/, error: 'must be an http or https URL' });

export const argv = z
  .array(z.string(), {
    error: ({ input }) => (input ? 'must be a list such as [npm, test], never shell text' : undefined),
  })
  .refine(([program]) => Boolean(program), 'must name a program')
  .transform((words) => words.map((word, i) => (i === 0 && /^(\.\.?|~)\//.test(word) ? fromConfig(word) : word)));

export const commands = z.array(argv).default([]);

/** A command to run or a URL to fetch. */
export const probe = z.union([argv, url], { error: 'must be a command such as [./probe.sh], or an http or https URL' });

/** Spread into every section that runs something. */
export const environment = {
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/, 'is not a valid variable name'), z.string()).default({}),
  envFile: path.optional(),
};

/** Turns a map of named things into a list in the config's order, each with its `id`. */
export const withIds = <T extends object>(named: Record<string, T>): ({ id: string } & T)[] =>
  Object.entries(named).map(([id, value]) => ({ id, ...value }));
