// Signing a browser in. The owner's token buys a code, and the code buys a session, once and within two minutes.
//
// A session has two halves, and needs both. The cookie is hidden from scripts, but a browser sends it to every port of
// the host. The key goes in a header, and lives in storage that only the board's own origin can read.
import { createHmac } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Context, MiddlewareHandler } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import * as z from 'zod';
import { layoutOf } from '../../../adapters/config/home.ts';
import { DAY_MS } from '../../../core/time.ts';
import { readJson, replaceFile } from '../../runner/files.ts';
import { newSecret, sameSecret } from '../credentials.ts';
import type { Authenticator } from '../http/access.ts';
import { route, type Env, type Routes } from '../http/route.ts';
import type { Hub } from '../hub.ts';
import { Problem } from '../problem.ts';

const CODE_MS = 120_000;
const SESSION_MS = 30 * DAY_MS;

const specs = {
  code: {
    summary: 'For the owner: a link that signs one browser in',
    answers: { 200: ['It works once, within two minutes.', z.object({ url: z.string() })] },
  },
  begin: {
    summary: 'Trade the code in such a link for a session',
    open: true,
    body: z.object({ code: z.string().max(200) }),
    answers: { 200: ['Send the key as `Pawl-Session`, with the cookie.', z.object({ key: z.string() })] },
  },
  end: { summary: 'Sign this browser out', answers: { 200: ['The cookie is gone.', z.object({})] } },
} as const;

export interface Sessions {
  readonly authenticator: Authenticator;
  readonly openRoutes: Routes;
  readonly guardedRoutes: Routes;
}

export function browserSessions({ settings }: Hub): Sessions {
  const codes = new Set<string>();
  const folder = layoutOf(settings.current().home).credentials;
  const file = join(folder, 'browsers.json');

  /** The secret is on disk, so sessions outlive a restart, and deleting it ends them all. */
  function keyFor(cookie: string): string | null {
    const secret = readJson<string>(file);
    return secret && createHmac('sha256', secret).update(cookie).digest('hex');
  }

  function begin(c: Context<Env>): Response {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (readJson(file) === null) replaceFile(file, JSON.stringify(newSecret()), { flush: true });
    const cookie = `${Date.now() + SESSION_MS}.${newSecret()}`;
    const secure = c.req.header('origin')?.startsWith('https:');
    setCookie(c, cookieName(c), cookie, { httpOnly: true, sameSite: 'Strict', secure, maxAge: SESSION_MS / 1000 });
    return c.json({ key: keyFor(cookie) });
  }

  return {
    authenticator(c) {
      const cookie = getCookie(c, cookieName(c)) ?? '';
      const key = Number.parseInt(cookie) > Date.now() && keyFor(cookie);
      return key && sameSecret(c.req.header('pawl-session') ?? '', key) ? { actor: 'owner' } : undefined;
    },
    openRoutes: (api) =>
      route(api, 'post', '/session', specs.begin, (c, { body }) => {
        if (codes.delete(body.code)) return begin(c);
        throw new Problem(401, 'code-spent', 'That link has been used, or is too old. Run `pawl open` again.');
      }),
    guardedRoutes(api) {
      route(api, 'post', '/session/link', specs.code, (c, { actor }) => {
        if (actor !== 'owner') throw new Problem(403, 'wrong-actor', 'Only the owner may sign a browser in.');
        const code = newSecret();
        codes.add(code);
        setTimeout(() => codes.delete(code), CODE_MS).unref();
        return c.json({ url: new URL(`/#/sign-in/${code}`, c.req.url).href });
      });
      route(api, 'post', '/session/end', specs.end, (c) => {
        deleteCookie(c, cookieName(c));
        return c.json({});
      });
    },
  };
}

/** Two collectors on one host must not overwrite each other's cookie. */
const cookieName = (c: Context<Env>): string => `pawl${new URL(c.req.url).port}`;

/** A browser names the page that a request comes from. Another port of this host is another origin too. */
export const refuseOtherOrigins: MiddlewareHandler<Env> = (c, next) => {
  const origin = c.req.header('origin');
  if (origin === undefined || origin.replace(/^https?:\/\//, '') === c.req.header('host')) return next();
  throw new Problem(403, 'foreign-origin', 'Only the board may call the collector from a browser.');
};
