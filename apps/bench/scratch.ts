import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Scratch {
  /** A new, empty folder. */
  folder(): string;
  defer(cleanUp: () => unknown): void;
}

/** Cleans up in reverse order, however the work ends. */
export async function withScratch<T>(work: (scratch: Scratch) => Promise<T>): Promise<T> {
  const cleanUps: (() => unknown)[] = [];
  function folder(): string {
    const path = mkdtempSync(join(tmpdir(), 'pawl-bench-'));
    cleanUps.push(() => rmSync(path, { recursive: true, maxRetries: 5 }));
    return path;
  }
  try {
    return await work({ folder, defer: (cleanUp) => void cleanUps.push(cleanUp) });
  } finally {
    for (const cleanUp of cleanUps.toReversed()) await Promise.resolve().then(cleanUp).catch(console.error);
  }
}
