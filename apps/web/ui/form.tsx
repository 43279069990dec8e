import { useEffect, useId, useRef, type ReactNode } from 'react';
import type { Problem } from '../api/client.ts';

interface FormProps {
  readonly problem: Problem | null;
  readonly onSubmit: () => void;
  readonly children: ReactNode;
}

/** Ctrl or Cmd with Enter submits it. After a refusal, focus goes to the first field at fault. */
export function Form({ problem, onSubmit, children }: FormProps): ReactNode {
  const ref = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (!problem) return;
    const form = ref.current!;
    (form.querySelector<HTMLElement>('[aria-invalid=true]') ?? form.querySelector('[type=submit]'))?.focus();
  }, [problem]);

  return (
    <form
      ref={ref}
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
      onKeyDown={({ key, metaKey, ctrlKey }) => key === 'Enter' && (metaKey || ctrlKey) && ref.current!.requestSubmit()}
    >
      {children}
    </form>
  );
}

interface Control {
  readonly id: string;
  readonly 'aria-invalid': boolean;
  readonly 'aria-describedby': string;
}

export interface FieldProps {
  readonly label: string;
  readonly hint?: ReactNode;
  readonly error?: string | undefined;
}

export function Field({
  label,
  hint,
  error,
  children,
}: FieldProps & { children: (control: Control) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-invalid': Boolean(error), 'aria-describedby': `${id}-notes` })}
      <div id={`${id}-notes`} className="notes">
        {hint && <p>{hint}</p>}
        {error && <p role="alert">{error}</p>}
      </div>
    </div>
  );
}

interface Editable<T> extends FieldProps {
  readonly value: T;
  readonly onChange: (value: T) => void;
  readonly disabled?: boolean;
  readonly required?: boolean;
}

export function TextField({
  value,
  onChange,
  required,
  rows,
  placeholder,
  ...field
}: Editable<string> & { rows?: number; placeholder?: string }): ReactNode {
  const editing = {
    value,
    required,
    placeholder,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  return (
    <Field {...field}>
      {(control) =>
        rows ? (
          <textarea {...control} {...editing} rows={rows} />
        ) : (
          <input {...control} {...editing} type="text" autoComplete="off" />
        )
      }
    </Field>
  );
}

export function CheckField({ value, onChange, disabled, ...field }: Editable<boolean>): ReactNode {
  return (
    <Field {...field}>
      {(control) => (
        <input
          {...control}
          type="checkbox"
          checked={value}
          disabled={disabled}
          onChange={({ target }) => onChange(target.checked)}
        />
      )}
    </Field>
  );
}

export interface Choice {
  readonly id: string;
  readonly label: string;
}

export const choices = (ids: readonly string[]): Choice[] => ids.map((id) => ({ id, label: id }));

interface SelectProps extends Editable<string> {
  readonly options: readonly Choice[];
  /** Shown while nothing is chosen. It cannot itself be chosen. */
  readonly prompt?: string;
}

export function SelectField({
  value,
  onChange,
  disabled,
  required,
  options,
  prompt = 'Choose…',
  ...field
}: SelectProps): ReactNode {
  return (
    <Field {...field}>
      {(control) => (
        <select
          {...control}
          {...{ value, required }}
          disabled={disabled || options.length === 0}
          onChange={({ target }) => onChange(target.value)}
        >
          {value === '' && (
            <option value="" disabled hidden>
              {prompt}
            </option>
          )}
          {options.map(({ id, label }) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
