import type { Item } from '../../../core/item/index.ts';

/** Where this origin keeps its half of the session. The other half is a cookie that no script can read. */
export const SESSION_KEY = 'pawl.session';

/** What the collector answered instead. Status 0 means that it did not answer. */
export class Problem extends Error {
  readonly status: number;
  readonly code: string;
  readonly field: string | undefined;
  /** Set where a filing was stored although it could not start. */
  readonly incident: Item | undefined;

  constructor(status: number, body: { code: string; detail: string; field?: string; incident?: Item }) {
    super(body.detail);
    this.status = status;
    this.code = body.code;
    this.field = body.field;
    this.incident = body.incident;
  }
}

const unreachable = { code: 'unreachable', detail: 'The collector did not answer.' };

/** Resolves with a successful response, and otherwise rejects with a `Problem`. */
export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = { 'content-type': 'application/json', 'pawl-session': localStorage.getItem(SESSION_KEY) ?? '' };
  const response = await fetch(path, { ...init, headers }).catch(() => {
    throw new Problem(0, unreachable);
  });
  if (response.ok) return response;
  throw new Problem(response.status, await response.json().catch(() => unreachable));
}

export const get = async <T>(path: string, signal?: AbortSignal): Promise<T> =>
  (await request(path, { signal })).json();

export const post = async <T>(path: string, body: object): Promise<T> =>
  (await request(path, { method: 'POST', body: JSON.stringify(body) })).json();

/** Hands over a response's text as it arrives, and resolves at its end. */
export async function readText(response: Response, onText: (text: string) => void): Promise<void> {
  await response.body!.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write: onText }));
}

export const itemPath = (id: string): string => `/items/${encodeURIComponent(id)}`;
