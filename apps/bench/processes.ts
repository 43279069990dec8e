import { execFile, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const PATIENCE_MS = 60_000;

export const run = promisify(execFile);

export async function end(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, 'exit');
}

/** Asks until the answer is truthy. A throw means "not yet", until time runs out. */
export async function eventually<T>(ask: () => T | Promise<T>): Promise<NonNullable<T>> {
  let cause: unknown;
  for (const began = Date.now(); Date.now() - began < PATIENCE_MS; await sleep(100)) {
    try {
      const answer = await ask();
      if (answer) return answer;
    } catch (error) {
      cause = error;
    }
  }
  throw cause ?? new Error(`This did not happen within ${PATIENCE_MS / 1000} s: ${String(ask)}`);
}
