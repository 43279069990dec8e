// One collector to a home, and how clients find it there.
import { mkdirSync, rmSync } from 'node:fs';
import { layoutOf } from '../../adapters/config/home.ts';
import { lockFile } from '../../adapters/sql/lock.ts';
import { replaceFile } from '../runner/files.ts';

export class HomeInUseError extends Error {
  override readonly name = 'HomeInUseError';
  readonly code = 'home-in-use';
}

/** Returns the way to let go. */
export function holdHome(home: string): () => void {
  const { hold, port } = layoutOf(home);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const unlock = lockFile(hold);
  if (!unlock) throw new HomeInUseError(`Another collector is running on ${home}. Stop it, or choose another home.`);
  // A port that was left behind may be another program's by now, and clients would send it their credentials.
  rmSync(port, { force: true });
  return unlock;
}

/** The token goes first, so whoever finds the port finds its token. Returns the way to withdraw. */
export function announce(home: string, token: string, port: number): () => void {
  const layout = layoutOf(home);
  replaceFile(layout.token, token);
  replaceFile(layout.port, String(port));
  return () => rmSync(layout.port, { force: true });
}
