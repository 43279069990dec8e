// One repository on GitHub, through Octokit. A read gives the whole answer or throws: never a part of one.
import { request } from '@octokit/request';
import * as z from 'zod';

export interface Access {
  /** The root of the REST API. */
  readonly api: string;
  /** OWNER/NAME. */
  readonly repo: string;
  /** Asked at every request, so that a replaced token counts at once. Null reads what anyone may. */
  token(): string | null;
}

type Trouble = 'unauthorized' | 'rate-limited' | 'outage' | 'refused';

export class GitHubError extends Error {
  override readonly name = 'GitHubError';
  readonly trouble: Trouble;
  readonly status: number | null;

  constructor(trouble: Trouble, message: string, status: number | null = null) {
    super(message);
    this.trouble = trouble;
    this.status = status;
  }
}

/** For `catch`: a refusal with one of these statuses is an answer. */
export const ifRefused =
  <T>(statuses: readonly number[], answer: T) =>
  (error: unknown): T => {
    if (error instanceof GitHubError && error.trouble === 'refused' && statuses.includes(error.status!)) return answer;
    throw error;
  };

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

type Headers = Readonly<Record<string, string | undefined>>;
type RequestError = Error & { readonly response?: { readonly status: number; readonly headers: Headers } };

/** Later versions drop `merge_commit_sha`. */
const API_VERSION = '2022-11-28';
const TIMEOUT_MS = 30_000;
const PER_PAGE = 100;
const MAX_PAGES = 100;
const MAX_REMEMBERED = 2_000;
/** What GitHub asks for when a secondary limit names no time. */
const DEFAULT_WAIT_MS = 60_000;

/** When to ask again, if this refusal is a rate limit. */
function limitedUntil({ message, response }: RequestError): number | null {
  if (response?.status !== 403 && response?.status !== 429) return null;
  const { 'retry-after': after, 'x-ratelimit-remaining': left, 'x-ratelimit-reset': reset } = response.headers;
  if (Number(after) > 0) return Date.now() + Number(after) * 1000;
  if (left === '0' && Number(reset) > 0) return Number(reset) * 1000;
  return response.status === 429 || /rate limit/i.test(message) ? Date.now() + DEFAULT_WAIT_MS : null;
}

function explain({ message, response }: RequestError, what: string): GitHubError {
  const status = response?.status ?? null;
  const said = message.slice(0, 1_000);
  if (status === 401) {
    return new GitHubError('unauthorized', `GitHub does not accept the token, which may have expired: ${said}`, status);
  }
  if (status !== null && status < 500) return new GitHubError('refused', `GitHub refused ${what}: ${said}`, status);
  // The body of a 5xx is often a whole page of HTML.
  return new GitHubError('outage', `GitHub is not answering: ${status === null ? said : `HTTP ${status}`}`, status);
}

/** What is remembered, and a rate limit, are shared by every client that the result makes. */
export function connect({ api, repo: fullName, token }: Access): (signal: AbortSignal) => GitHub {
  const [owner, repo] = fullName.split('/');
  const baseUrl = api.replace(/\/+$/, '');
  /** By URL, least recently used first. An answer that has not changed costs nothing of the rate limit. */
  const remembered = new Map<string, Reply>();
  let quietUntil = 0;

  const limited = (): GitHubError =>
    new GitHubError('rate-limited', `GitHub's rate limit is used up until ${new Date(quietUntil).toISOString()}.`);

  const endpoint = (method: string, path: string, parameters: Parameters): { url: string; body?: unknown } =>
    request.endpoint(`${method} /repos/{owner}/{repo}${path}`, { baseUrl, owner, repo, ...parameters });

  function headersFor(known: Reply | undefined): Record<string, string> {
    const secret = token();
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
      if (Date.now() < quietUntil) throw limited();
      const known = method === 'GET' ? (remembered.get(url) as Reply<T> | undefined) : undefined;
      const what = `${method} ${new URL(url).pathname}`;
      const patience = { signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) };
      const options = { headers: headersFor(known), request: patience, ...(data !== undefined && { data }) };
      let response;
      try {
        response = await request(`${method} ${url}`, options);
      } catch (thrown) {
        signal.throwIfAborted();
        const error = thrown as RequestError;
        if (known && error.response?.status === 304) return known;
        const until = limitedUntil(error);
        if (until === null) throw explain(error, what);
        quietUntil = until;
        throw limited();
      }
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
