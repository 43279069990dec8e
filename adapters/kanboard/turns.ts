/** Runs the jobs that share a key one after another, and those that do not side by side. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  async take<Result>(key: string, job: () => Promise<Result>): Promise<Result> {
    const turn = this.#last.get(key)?.then(job, job) ?? job();
    this.#last.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.#last.get(key) === turn) this.#last.delete(key);
    }
  }

  /** Resolves once the jobs given so far have ended. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#last.values());
  }
}
