// A route is declared once: the same schemas check its requests and describe it in `/openapi.json`.
import type { OpenAPIHono, RouteConfig } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import * as z from 'zod';
import type { Holder } from '../attempts/index.ts';
import type { Hub } from '../hub.ts';
import { invalid, Problem } from '../problem.ts';

export interface Caller {
  readonly actor: string;
  /** The one attempt that a runner's credential is good for. */
  readonly holder?: Holder;
}

export type Env = { Variables: { caller: Caller } };
export type Api = OpenAPIHono<Env>;

/** Adds some routes. */
export type Routes = (api: Api, hub: Hub) => void;

const MAX_BODY_BYTES = 64 * 1024;

/** What it means, and either the schema of its JSON or its media type. */
type Answer = readonly [description: string, content: z.ZodType | string];

export interface RouteSpec<Query, Body> {
  readonly summary: string;
  readonly query?: z.ZodType<Query> & z.ZodObject;
  readonly body?: z.ZodType<Body>;
  /** The default is 64 KiB. */
  readonly maxBytes?: number;
  /** It needs no credential. */
  readonly open?: true;
  readonly answers: Readonly<Record<number, Answer>>;
}

type Handle<Path extends string, Query, Body> = (
  c: Context<Env, Path>,
  given: { readonly query: Query; readonly body: Body; readonly actor: string },
) => Response | Promise<Response>;

export function route<Path extends string, Query = undefined, Body = undefined>(
  api: Api,
  method: 'get' | 'post',
  path: Path,
  spec: RouteSpec<Query, Body>,
  handle: Handle<Path, Query, Body>,
): void {
  api.openAPIRegistry.registerPath(describe(method, path, spec));
  const { query, body, maxBytes = MAX_BODY_BYTES } = spec;
  if (body) api.on(method, path, bodyLimit({ maxSize: maxBytes, onError: () => tooLarge(maxBytes) }));
  api.on(method, path, async (c: Context<Env, Path>) =>
    handle(c, {
      query: (query && parse(query, c.req.query())) as Query,
      body: (body && parse(body, jsonOf(await c.req.text()))) as Body,
      actor: c.get('caller')?.actor,
    }),
  );
}

function tooLarge(maxBytes: number): never {
  throw new Problem(413, 'too-large', `The body is larger than ${maxBytes / 1024} KiB.`);
}

/** A body is JSON whatever its header says, so that a `revision` is never passed over. No body means no input. */
function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new Problem(400, 'invalid-json', `The body is not JSON: ${(error as Error).message}`);
  }
}

function parse<T>(schema: z.ZodType<T>, given: unknown): T {
  const { data, error } = schema.safeParse(given, {
    error: ({ input }) => (input === undefined ? 'is missing' : undefined),
  });
  if (!error) return data;
  throw invalid(
    error.issues.map((issue) => ({
      field: [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])].join('.'),
      message: issue.message,
    })),
  );
}

const problem = z
  .looseObject({ status: z.number(), title: z.string(), code: z.string(), detail: z.string() })
  .meta({ id: 'Problem' });

function describe(method: 'get' | 'post', path: string, spec: RouteSpec<unknown, unknown>): RouteConfig {
  const names = [...path.matchAll(/:(\w+)/g)].map(([, name]) => [name, z.string()]);
  const answers = Object.entries(spec.answers).map(([status, [description, content]]) => [
    status,
    {
      description,
      content:
        typeof content === 'string'
          ? { [content]: { schema: z.string() } }
          : { 'application/json': { schema: content } },
    },
  ]);
  return {
    method,
    path: path.replaceAll(/:(\w+)/g, '{$1}'),
    summary: spec.summary,
    security: spec.open ? [] : [{ bearer: [] }],
    request: {
      params: z.object(Object.fromEntries(names)),
      query: spec.query,
      body: spec.body && { content: { 'application/json': { schema: spec.body } } },
    },
    responses: {
      ...Object.fromEntries(answers),
      default: { description: 'Why not.', content: { 'application/problem+json': { schema: problem } } },
    },
  };
}
