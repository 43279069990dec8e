import type { IncomingMessage } from 'node:http';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import type { Endpoint } from './endpoint.ts';
import { ControlError, type Problem } from './errors.ts';
import type { Transport } from './transport.ts';

const maxBodyBytes = 128 * 1024 * 1024;

export interface CallOptions {
  /** Giving up through this signal is no failure of the connection: the call rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** For the whole of a call, or for the handshake of a stream. */
  readonly timeoutMs?: number | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
}

export type ServerEvent = EventSourceMessage;

/** What can be asked of a control API. `T` is the caller's word for the body: it is not checked here. */
export interface Calls {
  get<T = unknown>(path: string, options?: CallOptions): Promise<T>;
  /** An empty answer gives null. */
  post<T = unknown>(path: string, body?: unknown, options?: CallOptions): Promise<T>;
  text(path: string, options?: CallOptions): Promise<string>;
  /** Resolves once the handshake has succeeded. The stream ends when its server does: it never reconnects. */
  stream(path: string, options?: CallOptions): Promise<AsyncIterable<string>>;
  /** The same, read as server-sent events. */
  events(path: string, options?: CallOptions): Promise<AsyncIterable<ServerEvent>>;
}

interface Wiring {
  readonly transport: Transport;
  readonly timeoutMs: number;
  /** Called when a failure suggests that the API is no longer at this endpoint, or no longer takes this token. */
  readonly onLost: () => void;
}

/** Calls to one endpoint with one token. */
export function connect({ origin, prefix, token }: Endpoint, { transport, timeoutMs, onLost }: Wiring): Calls {
  const redact = (text: string): string => text.replaceAll(token, '[redacted]');

  function explain(error: unknown, signal: AbortSignal | undefined): unknown {
    if (signal?.aborted) return signal.reason;
    if (error instanceof ControlError) return error;
    onLost();
    const { message, code } = error as NodeJS.ErrnoException;
    return new ControlError('unreachable', `No answer from ${origin}: ${redact(message || (code ?? 'network error'))}`);
  }

  /** Sends one request and hands the body of a success to `read`, all within the time limit. */
  async function exchange<T>(
    path: string,
    body: string | null,
    { signal, headers, timeoutMs: limit = timeoutMs }: CallOptions,
    read: (body: IncomingMessage) => T | Promise<T>,
  ): Promise<T> {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new Error(`timed out after ${limit} ms`)), limit);
    try {
      const request = {
        path: prefix + path,
        method: body === null ? 'GET' : 'POST',
        headers: { ...headers, authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) },
        signal: signal ? AbortSignal.any([signal, deadline.signal]) : deadline.signal,
      };
      const response = await transport.send(origin, request, body);
      const status = response.statusCode!;
      if (status === 401) {
        onLost();
        response.destroy();
        throw new ControlError('unauthorized', `${origin} does not accept the token (401).`, status);
      }
      if (status < 300) return await read(response);
      const problem = problemIn(redact(await whole(response)));
      const message = problem?.detail ?? problem?.title ?? `${origin} answered ${status}.`;
      throw new ControlError('refused', message, status, problem);
    } catch (error) {
      throw explain(deadline.signal.reason ?? error, signal);
    } finally {
      clearTimeout(timer);
    }
  }

  async function json<T>(path: string, body: string | null, options: CallOptions): Promise<T> {
    const text = await exchange(path, body, options, whole);
    try {
      return JSON.parse(text === '' && body !== null ? 'null' : text) as T;
    } catch {
      throw new ControlError('malformed', `${origin} did not answer with JSON.`);
    }
  }

  const stream = (path: string, options: CallOptions = {}): Promise<AsyncIterable<string>> =>
    exchange(path, null, options, async function* (body) {
      const decoder = new TextDecoder();
      try {
        for await (const chunk of body as AsyncIterable<Buffer>) yield decoder.decode(chunk, { stream: true });
      } catch (error) {
        throw explain(error, options.signal);
      }
    });

  return {
    get: (path, options = {}) => json(path, null, options),
    post: (path, body = {}, options = {}) => json(path, JSON.stringify(body), options),
    text: (path, options = {}) => exchange(path, null, options, whole),
    stream,
    events: async (path, options = {}) =>
      eventsIn(await stream(path, { ...options, headers: { accept: 'text/event-stream', ...options.headers } })),
  };
}

async function whole(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBodyBytes) throw new ControlError('malformed', 'The answer is larger than 128 MiB.');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Null for a body that is no problem document, such as a proxy's error page. */
function problemIn(text: string): Problem | null {
  try {
    const problem = JSON.parse(text) as Problem;
    const named = [problem.code, problem.title, problem.detail].filter((field) => field !== undefined);
    return named.length > 0 && named.every((field) => typeof field === 'string') ? problem : null;
  } catch {
    return null;
  }
}

async function* eventsIn(stream: AsyncIterable<string>): AsyncIterable<ServerEvent> {
  const ready: ServerEvent[] = [];
  const parser = createParser({
    maxBufferSize: maxBodyBytes,
    onEvent: (event) => ready.push(event),
    onError: ({ type }) => {
      if (type === 'max-buffer-size-exceeded') throw new ControlError('malformed', 'An event is larger than 128 MiB.');
    },
  });
  for await (const text of stream) {
    parser.feed(text);
    yield* ready.splice(0);
  }
}
