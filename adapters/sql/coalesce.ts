/** Runs the work one at a time. Each call is answered by a run that began after it; calls that wait together share one. */
export function coalesce(work: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let next: Promise<void> | null = null;
  function begin(): Promise<void> {
    next = null;
    return work();
  }
  return () => (last = next ??= last.then(begin, begin));
}
