// Small values that a lone collector keeps in its home, and that seats must have in common.
import type { Ask } from './seats-schema.ts';

export interface Notes {
  recall<T>(name: string): Promise<T | null>;
  remember(name: string, value: unknown): Promise<void>;
  /** Remembers the value unless there is one, and gives the one that stands. */
  agree<T>(name: string, value: T): Promise<T>;
}

const keeping = (which: 'excluded' | 'notes'): string =>
  `insert into notes values ($1, $2) on conflict (name) do update set value = ${which}.value returning value::json`;

export function openNotes(ask: Ask): Notes {
  const valueOf = async <T>(...query: Parameters<Ask>): Promise<T> =>
    ((await ask<{ value: T }>(...query))[0]?.value ?? null) as T;
  return {
    recall: (name) => valueOf('select value::json from notes where name = $1', name),
    async remember(name, value) {
      await ask(keeping('excluded'), name, JSON.stringify(value));
    },
    agree: (name, value) => valueOf(keeping('notes'), name, JSON.stringify(value)),
  };
}
