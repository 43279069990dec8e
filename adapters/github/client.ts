// One repository on GitHub, through Octokit. A read gives the whole answer or throws: never a part of one.
import { request } from '@octokit/request';
import * as z from 'zod';
import { GitHubError, restraint, type RequestError } from './refusals.ts';

export interface Access {
  /** The root of the REST API. */
  readonly api: string;
  /** OWNER/NAME. */
  readonly repo: string;
  /** Asked at every request, so that a replaced token counts at once. Null reads what anyone may. */
  token(): string | null;
}

type Parameters = Readonly<Record<string, unknown>>;

/** Each path is below the repository's own, and may have `{parameters}`. */
export interface GitHub {
  readonly repo: string;
  get<T>(path: string, parameters: Parameters, reply: z.ZodType<T>): Promise<T>;
  /** Every page. */
  list<T>(path: string, parameters: Parameters, page: z.ZodType<T[]>): Promise<T[]>;
  write<T>(method: 'POST' | 'PATCH' | 'PUT', path: string, parameters: Parameters, reply: z.ZodType<T>): Promise<T>;
}

interface Reply<T = unknown> {
  readonly value: T;
  readonly etag: string | undefined;
  readonly next: string | undefined;
}

/** Later versions drop `merge_commit_sha`. */
const API_VERSION = '2022-11-28';
const TIMEOUT_MS = 30_000;
const PER_PAGE = 100;
const MAX_PAGES = 100;
const MAX_REMEMBERED = 2_000;

/** What is remembered, and a rate limit, are shared by every client that the result makes. */
export function connect({ api, repo: fullName, token }: Access): (signal: AbortSignal) => GitHub {
  const [owner, repo] = fullName.split('/');
  const baseUrl = api.replace(/\/+$/, '');
  /** By URL, least recently used first. An answer that has not changed costs nothing of the rate limit. */
  const remembered = new Map<string, Reply>();
  const held = restraint();

  const endpoint = (method: string, path: string, parameters: Parameters): { url: string; body?: unknown } =>
    request.endpoint(`${method} /repos/{owner}/{repo}${path}`, { baseUrl, owner, repo, ...parameters });

  function headersFor(secret: string | null, known: Reply | undefined): Record<string, string> {
    // A header that cannot be sent is quoted in the error.
    if (secret !== null && !/^[!-~]+$/.test(secret)) {
      throw new GitHubError('unauthorized', 'The GitHub token file must hold one token and nothing else.');
    }
    return {
      accept: 'application/vnd.github+json',
      'user-agent': 'pawl',
      'x-github-api-version': API_VERSION,
      ...(secret !== null && { authorization: `Bearer ${secret}` }),
      ...(known?.etag && { 'if-none-match': known.etag }),
    };
  }

  return (signal) => {
    async function call<T>(method: string, url: string, data: unknown, shape: z.ZodType<T>): Promise<Reply<T>> {
      const secret = token();
      held.check(secret);
      const known = method === 'GET' ? (remembered.get(url) as Reply<T> | undefined) : undefined;
      const what = `${method} ${new URL(url).pathname}`;
      const patience = { signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) };
      const options = { headers: headersFor(secret, known), request: patience, ...(data !== undefined && { data }) };
      let response;
      try {
        response = await request(`${method} ${url}`, options);
      } catch (thrown) {
        signal.throwIfAborted();
        const error = thrown as RequestError;
        if (!known || error.response?.status !== 304) throw held.refused(error, secret, what);
        held.answered();
        return known;
      }
      held.answered();
      // Octokit gives a body that was cut short as text.
      const parsed = shape.safeParse(response.data);
      if (!parsed.success) throw new GitHubError('outage', `GitHub's answer to ${what} was incomplete.`);
      const { etag, link } = response.headers;
      return { value: parsed.data, etag, next: /<([^<>]+)>; rel="next"/.exec(link ?? '')?.[1] };
    }

    async function read<T>(url: string, shape: z.ZodType<T>): Promise<Reply<T>> {
      const reply = await call('GET', url, undefined, shape);
      remembered.delete(url);
      remembered.set(url, reply);
      if (remembered.size > MAX_REMEMBERED) remembered.delete(remembered.keys().next().value!);
      return reply;
    }

    async function list<T>(path: string, parameters: Parameters, page: z.ZodType<T[]>): Promise<T[]> {
      const all: T[] = [];
      let { url } = endpoint('GET', path, { ...parameters, per_page: PER_PAGE });
      for (let pages = 0; pages < MAX_PAGES; pages++) {
        const { value, next } = await read(url, page);
        all.push(...value);
        if (next === undefined) {
          // A last page that is full can gain a successor without changing.
          if (value.length === PER_PAGE) remembered.delete(url);
          return all;
        }
        if (!next.startsWith(`${baseUrl}/`)) throw new GitHubError('refused', `The next page is not at ${baseUrl}.`);
        url = next;
      }
      throw new GitHubError('refused', `GitHub lists more than ${MAX_PAGES * PER_PAGE} entries at ${path}.`);
    }

    return {
      repo: fullName,
      list,
      get: async (path, parameters, reply) => (await read(endpoint('GET', path, parameters).url, reply)).value,
      async write(method, path, parameters, reply) {
        const { url, body } = endpoint(method, path, parameters);
        return (await call(method, url, body, reply)).value;
      },
    };
  };
}
