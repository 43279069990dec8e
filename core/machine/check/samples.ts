// Makes up a few values that a JSON Schema allows: each choice, both ends of a range, and two strings that differ.
import type { core } from 'zod';

type Schema = core.JSONSchema.JSONSchema;

/** Past this many combinations of an object's fields, each field is varied on its own. */
const MOST_COMBINATIONS = 64;

const FORMATS: Readonly<Record<string, (digit: string) => string>> = {
  email: (digit) => `user${digit}@example.com`,
  uri: (digit) => `https://example.com/${digit}`,
  uuid: (digit) => `00000000-0000-4000-8000-00000000000${digit}`,
  date: (digit) => `2027-01-0${digit}`,
  'date-time': (digit) => `2027-01-0${digit}T00:00:00Z`,
};

export function samplesOf(schema: Schema | boolean | undefined): unknown[] {
  if (typeof schema !== 'object') return [null];
  if (schema.const !== undefined) return [schema.const];
  if (schema.enum) return schema.enum;
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.flatMap(samplesOf);
  switch (schema.type) {
    case 'boolean':
      return [false, true];
    case 'number':
    case 'integer':
      return numbers(schema);
    case 'string':
      return ['1', '2'].map(FORMATS[schema.format ?? ''] ?? ((digit) => digit.repeat(schema.minLength || 1)));
    case 'array':
      return arrays(schema);
    case 'object':
      return objects(schema);
    default:
      return [null];
  }
}

function numbers({ minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Schema): number[] {
  // Zod bounds every integer by the safe range, which says nothing of its use.
  const stated = (bound: unknown): number | undefined =>
    typeof bound === 'number' && Math.abs(bound) < Number.MAX_SAFE_INTEGER ? bound : undefined;
  const [above, below] = [stated(exclusiveMinimum), stated(exclusiveMaximum)];
  const step = Math.min(1, ((below ?? stated(maximum) ?? Infinity) - (above ?? stated(minimum) ?? -Infinity)) / 2);
  const top = below === undefined ? stated(maximum) : below - step;
  const low = above === undefined ? (stated(minimum) ?? Math.min(0, top ?? 0)) : above + step;
  return [...new Set([low, top ?? low + 1_000_000])];
}

function arrays({ items, minItems = 0 }: Schema): unknown[][] {
  const filled = samplesOf(items as Schema).map((item) => Array.from({ length: minItems || 1 }, () => item));
  return minItems === 0 ? [[], ...filled] : filled;
}

function objects({ properties = {}, required = [] }: Schema): object[] {
  const fields = Object.entries(properties).map(([name, field]) => [
    ...samplesOf(field).map((value) => ({ [name]: value })),
    ...(required.includes(name) ? [] : [{}]),
  ]);
  if (fields.reduce((count, values) => count * values.length, 1) <= MOST_COMBINATIONS) {
    return fields.reduce((all, values) => all.flatMap((some) => values.map((value) => ({ ...some, ...value }))), [{}]);
  }
  const first = Object.assign({}, ...fields.map(([value]) => value)) as object;
  return [first, ...fields.flatMap((values) => values.slice(1).map((value) => ({ ...first, ...value })))];
}
