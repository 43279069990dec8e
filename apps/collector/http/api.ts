// The HTTP API. The order below is the access policy: each group of routes lies behind every check above it.
import { STATUS_CODES } from 'node:http';
import { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { BriefError } from '../../../adapters/agents/brief.ts';
import { ConfigError, SelectionError } from '../../../adapters/config/index.ts';
import { GitError } from '../../../adapters/git/index.ts';
import { HistoryError } from '../../../adapters/history/source.ts';
import { StoreError } from '../../../core/engine/index.ts';
import { openBoard } from '../board/routes.ts';
import { browserSessions, refuseOtherOrigins } from '../board/session.ts';
import type { Hub } from '../hub.ts';
import { notFound, Problem } from '../problem.ts';
import { authenticate, bearer, checkHost, refuseRunners, type Authenticator } from './access.ts';
import type { Api, Env } from './route.ts';
import { guardedRoutes, openRoutes } from './routes/index.ts';
import { runnerRoutes } from './routes/runner.ts';

export function createApi(hub: Hub, ownerToken: string): Api {
  const api: Api = new OpenAPIHono<Env>();
  const board = openBoard(hub);
  const sessions = browserSessions(hub);
  const authenticators: Authenticator[] = [bearer(hub, ownerToken), sessions.authenticator];

  api.use((c, next) => {
    c.header('Cache-Control', 'no-store');
    c.header('X-Content-Type-Options', 'nosniff');
    return next();
  });
  api.use(checkHost(hub), refuseOtherOrigins);
  for (const add of [...openRoutes, board.openRoutes, sessions.openRoutes]) add(api, hub);
  api.use(authenticate(authenticators));
  runnerRoutes(api, hub);
  api.use(refuseRunners);
  for (const add of [...guardedRoutes, board.guardedRoutes, sessions.guardedRoutes]) add(api, hub);

  api.notFound((c) => answer(c, notFound(`There is no route ${c.req.method} ${c.req.path.slice(0, 200)}.`)));
  api.onError((error, c) => {
    const problem = problemOf(error);
    if (problem.status === 500 && !c.req.raw.signal.aborted) hub.report(error, `${c.req.method} ${c.req.path}`);
    return answer(c, problem);
  });
  return api;
}

function problemOf(error: Error): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof SelectionError) return new Problem(400, error.code, error.message, { field: error.field });
  if (error instanceof ConfigError || error instanceof StoreError || error instanceof BriefError) {
    return new Problem(503, error.code, error.message);
  }
  // By name, so that a collector without Kanboard does not load its client.
  if (error.name === 'KanboardError') return new Problem(503, 'kanboard-unavailable', error.message);
  if (error instanceof HistoryError) return new Problem(400, error.code, error.message);
  if (error instanceof GitError) return new Problem(503, 'git-failed', error.message);
  return new Problem(500, 'internal', 'The collector failed. Its own output says why.');
}

function answer(c: Context<Env>, { status, code, message, more }: Problem): Response {
  const body = { ...more, status, title: STATUS_CODES[status], code, detail: message };
  return c.json(body, status, { 'Content-Type': 'application/problem+json' });
}
