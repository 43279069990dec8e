// The world of one table on its own, for which nothing has to be written: any event may come from any of its actors.
import type { ZodType } from 'zod';
import type { Machine } from '../compile.ts';
import { parseEvent } from '../parse.ts';
import { samplesOf } from './samples.ts';
import type { Happening, World } from './world.ts';

export interface SoloOptions extends Pick<World, 'policy' | 'within' | 'normalise' | 'ended' | 'describe'> {
  /** The fields to try with an event, by its type. Left out, a few are made up from its schema. */
  readonly samples?: Readonly<Record<string, readonly object[]>>;
}

export function solo(machine: Machine, { samples = {}, ...options }: SoloOptions = {}): World {
  const { name, table } = machine;
  const happenings = [...new Set([...Object.keys(table.events), ...Object.keys(samples)])].flatMap((type) =>
    happeningsOf(machine, type, samples[type]),
  );
  const limit = options.within ? ', as far as `within` allows' : '';
  return {
    name,
    bounds: `one stream; ${happenings.length} sample events, in any order and any number of times${limit}`,
    streams: { [name]: machine },
    events: () => happenings,
    posts: false,
    ...options,
  };
}

function happeningsOf(machine: Machine, type: string, given?: readonly object[]): Happening[] {
  const { schema, by = [] } = machine.table.events[type] ?? {};
  const inputs = (given ?? madeUp(type, schema)).map((fields) => {
    const parsed = parseEvent(machine, type, fields);
    if (parsed.ok) return { shown: Object.keys(fields).length > 0 ? ` ${JSON.stringify(fields)}` : '', ...parsed };
    const issues = parsed.issues.map(({ field, message }) => `${field}: ${message}`);
    throw new Error(`The sample ${JSON.stringify(fields)} does not fit "${type}". ${issues.join(' ')}`);
  });
  return by
    .filter((actor) => actor !== 'clock')
    .flatMap((actor) =>
      inputs.map(({ shown, input }) => ({ says: `${actor} sends ${type}${shown}`, event: { ...input, actor } })),
    );
}

/** Fields that the schema of an event accepts. */
export function madeUp(type: string, schema?: ZodType<object>): object[] {
  if (schema === undefined) return [{}];
  const candidates = samplesOf(schema.toJSONSchema({ io: 'input', unrepresentable: 'any' }));
  const valid = candidates.filter((candidate) => schema.safeParse(candidate).success) as object[];
  if (valid.length > 0) return valid;
  throw new Error(`No fields could be made up for "${type}". Give some: export const samples = { '${type}': [{ … }] }`);
}
