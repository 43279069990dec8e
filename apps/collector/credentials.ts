// One credential gives one actor. The owner's is new at each start; the others last until they are replaced.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { layoutOf } from '../../adapters/config/home.ts';
import { readJson, replaceFile, storeOnce } from '../runner/files.ts';

/** Who can be given a credential of their own. The tables say what each may do. */
export const delegates = ['assistant', 'supervisor'] as const;
export type Delegate = (typeof delegates)[number];

export const newSecret = (): string => randomBytes(32).toString('hex');

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** It takes the same time wherever the two differ. */
export const sameSecret = (given: string, issued: string): boolean => timingSafeEqual(digest(given), digest(issued));

const fileOf = (home: string, actor: Delegate): string => join(layoutOf(home).credentials, `${actor}.json`);

/** The actor's credential, which is made if there is none. To `renew` it ends the old one at once. */
export function credentialFor(home: string, actor: Delegate, { renew = false } = {}): string {
  const issued = renew ? null : readJson<string>(fileOf(home, actor));
  if (issued !== null) return issued;
  const token = newSecret();
  mkdirSync(layoutOf(home).credentials, { recursive: true, mode: 0o700 });
  replaceFile(fileOf(home, actor), JSON.stringify(token), { flush: true });
  return token;
}

/** A secret that is made on first use. It goes where an agent that is already at work cannot see it appear. */
export function secretNamed(home: string, name: string): Promise<string> {
  const { credentials } = layoutOf(home);
  mkdirSync(credentials, { recursive: true, mode: 0o700 });
  return storeOnce(join(credentials, `${name}.json`), newSecret());
}

export function delegateOf(home: string, token: string): Delegate | undefined {
  return delegates.find((actor) => {
    const issued = readJson<string>(fileOf(home, actor));
    return issued !== null && sameSecret(token, issued);
  });
}
