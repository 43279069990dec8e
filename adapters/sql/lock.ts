import Database from 'better-sqlite3';

/** Long enough for a process that was just killed to be gone. */
const WAIT_MS = 2_000;

/**
 * Locks a file against every other process, and returns the way to let go; or null if another holds it. The lock is
 * the kernel's: it ends with its holder, however that dies, and never lapses under one that is slow or asleep.
 */
export function lockFile(path: string): (() => void) | null {
  const connection = new Database(path, { timeout: WAIT_MS });
  try {
    connection.exec('pragma journal_mode = memory; begin exclusive');
    return () => void connection.close();
  } catch (error) {
    connection.close();
    if ((error as NodeJS.ErrnoException).code === 'SQLITE_BUSY') return null;
    throw error;
  }
}
