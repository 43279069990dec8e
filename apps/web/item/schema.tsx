// Fields made from an action's JSON Schema.
import type { ReactNode } from 'react';
import type { Action } from '../../../core/item/index.ts';
import { words } from '../format.ts';
import { CheckField, SelectField, TextField } from '../ui/form.tsx';

interface Property {
  readonly type?: string;
  readonly title?: string;
  readonly description?: string;
  readonly format?: string;
  readonly enum?: readonly string[];
  readonly default?: Value | string[];
}

export type Value = string | boolean;
export type SchemaField = Property & { readonly name: string; readonly required: boolean };

export function fieldsOf({ input }: Action): SchemaField[] {
  const { properties = {}, required = [] } = input as { properties?: Record<string, Property>; required?: string[] };
  return Object.entries(properties).map(([name, property]) => ({
    ...property,
    name,
    required: required.includes(name),
  }));
}

export const initialOf = ({ default: given }: SchemaField): Value | undefined =>
  Array.isArray(given) ? given.join('\n') : given;

/** What to send for a field. One that was left blank is left out. */
export function inputOf({ type, format }: SchemaField, value: Value = ''): unknown {
  if (type === 'boolean') return value === true;
  const text = String(value).trim();
  if (text === '') return undefined;
  if (format === 'moment') return /^\d{4}-/.test(text) ? Date.parse(text) : NaN;
  if (type === 'array') return text.split(/\s*\n\s*/);
  return type === 'number' || type === 'integer' ? Number(text) : text;
}

interface Props {
  readonly field: SchemaField;
  readonly value: Value | undefined;
  readonly error: string | undefined;
  readonly onChange: (value: Value) => void;
}

export function SchemaInput({ field, value = '', ...rest }: Props): ReactNode {
  const { name, title, type, required } = field;
  const hint = field.description ?? (type === 'array' && 'One on each line.');
  const shared = { ...rest, label: title ?? words(name), hint, required };
  if (type === 'boolean') return <CheckField {...shared} value={value === true} />;
  if (field.enum) {
    return (
      <SelectField {...shared} value={String(value)} options={field.enum.map((id) => ({ id, label: words(id) }))} />
    );
  }
  return (
    <TextField
      {...shared}
      value={String(value)}
      placeholder={required ? undefined : 'Optional'}
      rows={field.format === 'textarea' || type === 'array' ? 6 : 0}
    />
  );
}
