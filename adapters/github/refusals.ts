// What GitHub's refusals mean, and how long each asks to be left alone.
import { setTimeout as sleep } from 'node:timers/promises';

type Trouble = 'unauthorized' | 'rate-limited' | 'outage' | 'refused';

export class GitHubError extends Error {
  override readonly name = 'GitHubError';
  readonly trouble: Trouble;
  readonly status: number | null;
  /** When a rate limit ends. */
  readonly until: number | null;

  constructor(trouble: Trouble, message: string, status: number | null = null, until: number | null = null) {
    super(message);
    this.trouble = trouble;
    this.status = status;
    this.until = until;
  }
}

/** For `catch`: a refusal with one of these statuses is an answer. */
export const ifRefused =
  <T>(statuses: readonly number[], answer: T) =>
  (error: unknown): T => {
    if (error instanceof GitHubError && error.trouble === 'refused' && statuses.includes(error.status!)) return answer;
    throw error;
  };

type Headers = Readonly<Record<string, string | undefined>>;
export type RequestError = Error & { readonly response?: { readonly status: number; readonly headers: Headers } };

const BRIEF_WAIT_MS = 2 * 60_000;

/** Opening many pull requests at once brings a limit of a minute or so, which is no cause to stop and ask a person. */
export async function outwaiting<T>(act: () => Promise<T>, signal: AbortSignal, waits = 2): Promise<T> {
  try {
    return await act();
  } catch (error) {
    const until = error instanceof GitHubError ? error.until : null;
    if (until === null || waits === 0 || until > Date.now() + BRIEF_WAIT_MS) throw error;
    while (Date.now() < until) await sleep(until - Date.now(), null, { signal });
    return outwaiting(act, signal, waits - 1);
  }
}

/** What GitHub asks for when a limit names no time. It doubles for as long as the refusals go on. */
const FIRST_WAIT_MS = 60_000;
const LONGEST_WAIT_MS = 15 * 60_000;

const waitAfter = (refusals: number): number => Math.min(FIRST_WAIT_MS * 2 ** refusals, LONGEST_WAIT_MS);

/** How long to ask nothing, if this refusal is a rate limit. */
function limitedFor({ message, response }: RequestError, refusals: number): number | null {
  if (response?.status !== 403 && response?.status !== 429) return null;
  const { 'retry-after': after, 'x-ratelimit-remaining': left, 'x-ratelimit-reset': reset, date } = response.headers;
  // The reset is by GitHub's clock, which this machine's may not match.
  const untilReset = left === '0' ? Number(reset) * 1000 - (Date.parse(date ?? '') || Date.now()) : 0;
  const named = Math.max(Number(after) * 1000 || 0, untilReset || 0);
  if (named > 0) return named;
  const isLimit = response.status === 429 || left === '0' || /rate limit|login attempts/i.test(message);
  return isLimit ? waitAfter(refusals) : null;
}

function explain({ message, response }: RequestError, what: string): GitHubError {
  const status = response?.status ?? null;
  const said = message.slice(0, 1_000);
  if (status === 401) {
    return new GitHubError('unauthorized', `GitHub does not accept the token, which may have expired: ${said}`, status);
  }
  if (status === null || status >= 500) {
    // The body of a 5xx is often a whole page of HTML.
    return new GitHubError('outage', `GitHub is not answering: ${status === null ? said : `HTTP ${status}`}`, status);
  }
  const needed = status === 403 && response?.headers['x-accepted-github-permissions'];
  const advice = needed ? `\nThe token needs the permission ${needed.slice(0, 200)}.` : '';
  return new GitHubError('refused', `GitHub refused ${what}: ${said}${advice}`, status);
}

interface Restraint {
  /** Throws the last refusal again while GitHub is not to be asked with this token. */
  check(secret: string | null): void;
  answered(): void;
  refused(error: RequestError, secret: string | null, what: string): GitHubError;
}

/** GitHub bans a client that goes on through a rate limit, and locks out the owner of a token that keeps failing. */
export function restraint(): Restraint {
  let refusals = 0;
  let held: { until: number; error: GitHubError; secret: string | null } | null = null;
  return {
    check(secret) {
      if (held === null || Date.now() >= held.until) return;
      if (held.error.trouble === 'rate-limited' || held.secret === secret) throw held.error;
    },
    answered: () => void (refusals = 0),
    refused(thrown, secret, what) {
      const limit = limitedFor(thrown, refusals);
      const until = Date.now() + (limit ?? waitAfter(refusals));
      const error =
        limit === null
          ? explain(thrown, what)
          : new GitHubError(
              'rate-limited',
              `GitHub's rate limit is used up until ${new Date(until).toISOString()}.`,
              null,
              until,
            );
      if (limit !== null || error.trouble === 'unauthorized')
        [held, refusals] = [{ until, error, secret }, refusals + 1];
      return error;
    },
  };
}
