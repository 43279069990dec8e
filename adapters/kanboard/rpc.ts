// A JSON-RPC client that batches by itself, so its callers read as if they made one call at a time.
import { Agent } from 'undici';
import * as z from 'zod';

export interface Endpoint {
  /** Ends in `jsonrpc.php`. */
  readonly url: string;
  /** The application's API token. */
  readonly token: string;
  /** The most calls in one request. */
  readonly batch?: number;
  readonly timeoutMs?: number;
}

/** A call that failed may have been carried out all the same. The message names no address or credential. */
export class KanboardError extends Error {
  override readonly name = 'KanboardError';
  readonly code: 'unreachable' | 'timed-out' | 'unauthorized' | 'failed' | 'clash';

  constructor(code: KanboardError['code'], message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

interface Call {
  readonly method: string;
  readonly body: string;
  readonly id: number;
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: unknown) => void;
}

/** Half of the 1 MB that nginx accepts by default. A larger call travels alone. */
const BATCH_BYTES = 512 * 1024;

const replies = z.array(
  z.object({ id: z.number(), result: z.unknown().optional(), error: z.object({ message: z.string() }).optional() }),
);

/** Kanboard rejects a whole request for one lone surrogate, and PostgreSQL cuts a value at a NUL. */
export const storable = (text: string): string => text.replace(/[\0\p{Surrogate}]/gu, '\uFFFD');

/** Sends one request at a time, since Kanboard on SQLite fails concurrent writes. Calls made meanwhile share the next. */
export class Rpc {
  readonly #endpoint: Required<Endpoint>;
  readonly #agent = new Agent();
  #waiting: Call[] = [];
  #sending = false;
  #calls = 0;

  constructor({ batch = 200, timeoutMs = 20_000, ...endpoint }: Endpoint) {
    this.#endpoint = { ...endpoint, batch, timeoutMs };
  }

  async call<Result>(method: string, params: object, schema: z.ZodType<Result>): Promise<Result> {
    const id = ++this.#calls;
    const body = JSON.stringify({ jsonrpc: '2.0', id, method, params }, (_, value: unknown) =>
      typeof value === 'string' ? storable(value) : value,
    );
    const result = await new Promise((resolve, reject) => {
      this.#waiting.push({ id, method, body, resolve, reject });
      if (!this.#sending) void this.#send();
    });
    const parsed = schema.safeParse(result);
    if (parsed.success) return parsed.data;
    throw new KanboardError('failed', `Kanboard did not carry out ${method}.`, { cause: parsed.error });
  }

  /** Fails the calls that are still out. */
  close(): Promise<void> {
    return this.#agent.destroy();
  }

  async #send(): Promise<void> {
    this.#sending = true;
    do {
      // Those who have just been answered get a turn to make their next call.
      await new Promise(setImmediate);
      const batch = this.#nextBatch();
      try {
        if (batch.length > 0) settle(batch, await this.#post(`[${batch.map(({ body }) => body).join()}]`));
      } catch (error) {
        // What waits would meet the same fate, one time limit after another.
        for (const { reject } of [...batch, ...this.#waiting.splice(0)]) reject(error);
      }
    } while (this.#waiting.length > 0);
    this.#sending = false;
  }

  #nextBatch(): Call[] {
    const calls = this.#waiting.slice(0, this.#endpoint.batch);
    let bytes = 0;
    const fitting = calls.filter(({ body }) => (bytes += Buffer.byteLength(body)) <= BATCH_BYTES).length;
    return this.#waiting.splice(0, Math.max(1, fitting));
  }

  async #post(body: string): Promise<z.infer<typeof replies>> {
    const { url, token, timeoutMs } = this.#endpoint;
    const { origin, pathname } = new URL(url);
    const authorization = `Basic ${Buffer.from(`jsonrpc:${token}`).toString('base64')}`;
    const headers = { authorization, 'content-type': 'application/json' };
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      const response = await this.#agent.request({ origin, path: pathname, method: 'POST', headers, body, signal });
      if (response.statusCode === 200) return replies.parse(await response.body.json());
      await response.body.dump();
      if (response.statusCode === 401) throw new KanboardError('unauthorized', 'Kanboard refused the API token.');
      throw new KanboardError('failed', `Kanboard answered HTTP ${response.statusCode}.`);
    } catch (cause) {
      if (cause instanceof KanboardError) throw cause;
      if (signal.aborted) throw new KanboardError('timed-out', `Kanboard did not answer in ${timeoutMs / 1000} s.`);
      if (cause instanceof SyntaxError || cause instanceof z.ZodError) {
        throw new KanboardError('failed', 'The answer from Kanboard is not JSON-RPC. Its URL ends in jsonrpc.php.');
      }
      const reason = (cause as NodeJS.ErrnoException).code;
      throw new KanboardError('unreachable', `Kanboard cannot be reached (${reason}).`, { cause });
    }
  }
}

function settle(batch: readonly Call[], answers: z.infer<typeof replies>): void {
  const byId = new Map(answers.map((answer) => [answer.id, answer]));
  for (const { id, method, resolve, reject } of batch) {
    const answer = byId.get(id);
    if (answer && !answer.error) resolve(answer.result);
    else reject(new KanboardError('failed', `Kanboard failed at ${method}.`, { cause: answer?.error }));
  }
}
