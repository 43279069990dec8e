import { useSyncExternalStore } from 'react';

/** A value that lives outside React, and that components can follow. */
export interface Atom<T> {
  get(): T;
  set(value: T): void;
  subscribe(listener: () => void): () => void;
}

export function atom<T>(value: T): Atom<T> {
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export const useAtom = <T>({ subscribe, get }: Atom<T>): T => useSyncExternalStore(subscribe, get);
