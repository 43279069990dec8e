import { dirname } from 'node:path';
import type * as z from 'zod';
import { configFolder } from './fields.ts';
import { problemsOf, refusal, syntaxProblems, wording, type Problem } from './problems.ts';
import { parseSource } from './source.ts';

export interface Parsed<T> {
  readonly data: T;
  /** Throws for what only the caller can find wrong, with the lines of the file. */
  readonly refuse: (problems: readonly Problem[]) => never;
}

/** Holds one of the owner's YAML files to its schema. Throws a `ConfigError`. */
export function parseYaml<T>(schema: z.ZodType<T>, text: string, file: string): Parsed<T> {
  const source = parseSource(text);
  const refuse = (problems: readonly Problem[]): never => {
    throw refusal(file, source, problems);
  };

  const malformed = syntaxProblems(source);
  if (malformed.length > 0) refuse(malformed);

  let data: unknown;
  try {
    data = source.document.toJS() ?? {};
  } catch (error) {
    // An alias without its anchor, or aliases that multiply without bound.
    refuse([{ path: [], message: `is not valid YAML: ${(error as Error).message}`, offset: 0 }]);
  }
  const parsed = configFolder.run(dirname(file), () => schema.safeParse(data, { error: wording }));
  return parsed.success ? { data: parsed.data, refuse } : refuse(problemsOf(parsed.error.issues, data));
}
