// Who may ask. The actor comes from the credential, and from nothing else in a request.
import type { Context, MiddlewareHandler } from 'hono';
import { delegateOf, sameSecret } from '../credentials.ts';
import type { Hub } from '../hub.ts';
import { Problem } from '../problem.ts';
import type { Caller, Env } from './route.ts';
import { bracketed } from './server.ts';

/** Recognises one kind of credential. */
export type Authenticator = (c: Context<Env>) => Caller | undefined | Promise<Caller | undefined>;

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])$/;

/** A page on another site can point its own name at this machine. It cannot make the browser send another name. */
export function checkHost({ settings }: Hub): MiddlewareHandler<Env> {
  function isConfigured(name: string): boolean {
    const { hosts, listen } = settings.current();
    return hosts.includes(name) || name === bracketed(listen.host).toLowerCase();
  }
  return (c, next) => {
    const name = (c.req.header('host') ?? '').toLowerCase().replace(/:\d+$/, '');
    if (LOOPBACK.test(name) || isConfigured(name)) return next();
    throw new Problem(403, 'unknown-host', 'That Host is neither loopback nor listed under `hosts` in the config.');
  };
}

export function bearer({ settings, attempts }: Hub, ownerToken: string): Authenticator {
  const { home } = settings.current();
  return (c) => {
    const token = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    if (token === undefined) return undefined;
    if (sameSecret(token, ownerToken)) return { actor: 'owner' };
    const holder = attempts.attemptOf(token);
    if (holder) return { actor: 'runner', holder };
    const actor = delegateOf(home, token);
    return actor && { actor };
  };
}

export function authenticate(authenticators: readonly Authenticator[]): MiddlewareHandler<Env> {
  return async (c, next) => {
    for (const recognise of authenticators) {
      const caller = await recognise(c);
      if (caller === undefined) continue;
      c.set('caller', caller);
      return next();
    }
    c.header('WWW-Authenticate', 'Bearer');
    throw new Problem(401, 'unauthorized', 'Send `Authorization: Bearer TOKEN`. The owner’s is in the home’s `token`.');
  };
}

export const refuseRunners: MiddlewareHandler<Env> = (c, next) => {
  if (c.get('caller').holder === undefined) return next();
  throw new Problem(403, 'wrong-actor', 'A runner’s credential is good only for its own attempt.');
};

/** For a route that does what no table judges, or sends events as the system. */
export function requireOwner(actor: string): void {
  if (actor !== 'owner') throw new Problem(403, 'wrong-actor', 'Only the owner may do that.');
}
