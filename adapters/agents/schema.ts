// A role's result as a schema for structured output. Providers take only a part of JSON Schema: the root is one
// object, every key is required and no other is allowed. So the variants of a union are merged, and a key that may be
// absent becomes one that may be null. Bounds are left out, since our own validation is the one that counts.
import * as z from 'zod';
import { type AgentRole, results } from '../../core/attempt/index.ts';

interface Schema {
  readonly type?: string | readonly string[];
  readonly const?: string;
  readonly enum?: readonly string[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: false;
  readonly oneOf?: readonly Schema[];
  readonly anyOf?: readonly Schema[];
}

export const outputSchema = (role: AgentRole): Schema => strict([z.toJSONSchema(results[role]) as Schema]);

/** One schema that admits each of `schemas`, which must all be of one type. */
function strict(schemas: readonly Schema[]): Schema {
  const variants = schemas.flatMap((schema) => schema.oneOf ?? schema.anyOf ?? schema);
  const type = variants[0]?.type;
  if (type === 'object') return strictObject(variants);
  if (type === 'array') return { type, items: strict(variants.flatMap((variant) => variant.items ?? [])) };
  const values = variants.flatMap((variant) => variant.enum ?? variant.const ?? []);
  return values.length > 0 ? { type, enum: [...new Set(values)] } : { type };
}

function strictObject(variants: readonly Schema[]): Schema {
  const keys = [...new Set(variants.flatMap((variant) => Object.keys(variant.properties ?? {})))];
  const property = (key: string): Schema => {
    const schema = strict(variants.flatMap((variant) => variant.properties?.[key] ?? []));
    return variants.every((variant) => variant.required?.includes(key))
      ? schema
      : { anyOf: [schema, { type: 'null' }] };
  };
  const properties = Object.fromEntries(keys.map((key) => [key, property(key)]));
  return { type: 'object', properties, required: keys, additionalProperties: false };
}

/** Reads a structured answer, in which null stands for an absent key. Undefined for text that is not JSON. */
export function parseOutput(text: string): unknown {
  try {
    return JSON.parse(text, (_key, value: unknown) => value ?? undefined);
  } catch {
    return undefined;
  }
}
