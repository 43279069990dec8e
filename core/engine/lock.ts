export interface Lock {
  /** Runs the work for each key in turn. A key that is not in use takes no memory. */
  inTurn<A>(key: string, work: () => Promise<A>): Promise<A>;
  inUse(key: string): boolean;
  /** Resolves once no key is in use. */
  idle(): Promise<void>;
}

export function makeLock(): Lock {
  const lastInLine = new Map<string, Promise<unknown>>();
  return {
    inTurn(key, work) {
      const turn = lastInLine.get(key)?.then(work, work) ?? work();
      lastInLine.set(key, turn);
      const leave = (): boolean => lastInLine.get(key) === turn && lastInLine.delete(key);
      turn.then(leave, leave);
      return turn;
    },
    inUse: (key) => lastInLine.has(key),
    async idle() {
      while (lastInLine.size > 0) await Promise.allSettled(lastInLine.values());
    },
  };
}
