// An action's input on the command line. Its flags come from the JSON Schema that the collector sends with it.
import { suggest } from '../../adapters/config/nearest.ts';
import { badUsage } from './failure.ts';

export interface Schema {
  readonly type?: string | readonly string[];
  readonly enum?: readonly unknown[];
  readonly anyOf?: readonly Schema[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
}

interface Field {
  readonly name: string;
  readonly flag: string;
  readonly schema: Schema;
  readonly required: boolean;
}

const kebab = (name: string): string => name.replace(/(?<=[a-z])[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** A value that may be null is entered as its other type. */
const solid = (schema: Schema): Schema => schema.anyOf?.find(({ type }) => type !== 'null') ?? schema;
const typeOf = (schema: Schema): string => [solid(schema).type ?? 'string'].flat()[0] ?? 'string';

const fieldsOf = ({ properties = {}, required = [] }: Schema): Field[] =>
  Object.entries(properties).map(([name, schema]) => ({
    name,
    flag: kebab(name),
    schema: solid(schema),
    required: required.includes(name),
  }));

const placeholders: Record<string, string> = {
  string: ' TEXT',
  boolean: '',
  number: ' N',
  integer: ' N',
  array: ' ITEM…',
};

/** Such as `--text TEXT [--plain]`. */
export const usageOf = (input: Schema): string =>
  fieldsOf(input)
    .map(({ flag, schema, required }) => {
      const usage = `--${flag}${schema.enum ? ` ${schema.enum.join('|')}` : (placeholders[typeOf(schema)] ?? ' JSON')}`;
      return required ? usage : `[${usage}]`;
    })
    .join(' ');

function convert(text: string, schema: Schema, flag: string): unknown {
  if (typeOf(schema) === 'string') return text;
  try {
    return JSON.parse(text);
  } catch {
    throw badUsage(`--${flag} takes a value of type ${typeOf(schema)}, written as JSON, and not "${text}".`);
  }
}

/**
 * Reads `--name value`, `--name=value` and `name=value`. A bare word is the value of the action's first field.
 * A list is given by repeating its flag. The collector judges the values.
 */
export function readInput(words: readonly string[], input: Schema): Record<string, unknown> {
  const fields = fieldsOf(input);
  const fieldFor = (key?: string): Field | undefined => fields.find(({ name, flag }) => key === name || key === flag);
  const values: Record<string, unknown> = {};
  const rest = [...words];

  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, dashes, key, inline] = /^(--)?([a-z][\w-]*)(?:=(.*))?$/is.exec(word) ?? [];
    const named = dashes !== undefined || (inline !== undefined && (fieldFor(key) !== undefined || !/\s/.test(word)));
    const field = named ? fieldFor(key) : (fields.find(({ required }) => required) ?? fields[0]);
    if (!field) {
      const flags = fields.map(({ flag }) => flag);
      throw badUsage(
        fields.length > 0 ? `There is no input "${key}". ${suggest(key ?? '', flags)}` : 'It takes no input.',
      );
    }
    const { name, flag, schema } = field;
    const text = named ? (inline ?? (typeOf(schema) === 'boolean' ? 'true' : rest.shift())) : word;
    if (text === undefined) throw badUsage(`--${flag} needs a value.`);

    if (typeOf(schema) === 'array') {
      ((values[name] ??= []) as unknown[]).push(convert(text, schema.items ?? {}, flag));
    } else if (Object.hasOwn(values, name)) {
      throw badUsage(`--${flag} is given twice. Put quotes around text that has spaces.`);
    } else {
      values[name] = convert(text, schema, flag);
    }
  }

  const missing = fields.find(({ name, required }) => required && !Object.hasOwn(values, name));
  if (missing) throw badUsage(`--${missing.flag} is needed.`);
  return values;
}
