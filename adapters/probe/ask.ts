// Puts one question to production, by a command or a URL, within a limit of time and of output.
import { basicLogin } from '../../core/login.ts';

/** A command, or a URL to fetch. */
export type Probe = readonly string[] | string;

export interface Listener {
  readonly signal: AbortSignal;
  readonly onStdout: (chunk: Buffer) => void;
  readonly onStderr: (chunk: Buffer) => void;
}

export interface Surroundings {
  /** Runs a command with the deploy's environment, and ends it when the signal says so. */
  readonly run: (argv: readonly string[], listener: Listener) => Promise<{ code: number | null }>;
  /** Hides the deploy's secrets. */
  readonly redact: (text: string) => string;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

export interface Reply {
  /** How it failed, as the rest of a sentence; null for exit 0 or a 2xx status. */
  readonly failure: string | null;
  readonly stdout: string;
  readonly stderr: string;
  /** Some of `stdout` was dropped. */
  readonly truncated: boolean;
}

/** Output beyond this is dropped. */
const MAX_OUTPUT_BYTES = 64 * 1024;

function boundedText(): { add: (chunk: Buffer) => void; text: () => string; truncated: () => boolean } {
  const kept = Buffer.alloc(MAX_OUTPUT_BYTES);
  let size = 0;
  return {
    add: (chunk) => {
      if (size < kept.length) chunk.copy(kept, size);
      size += chunk.length;
    },
    text: () => kept.toString('utf8', 0, size),
    truncated: () => size > kept.length,
  };
}

async function fetchUrl(address: string, { signal, onStdout }: Listener): Promise<string | null> {
  const { request } = await import('undici');
  const url = new URL(address);
  const headers = { 'cache-control': 'no-cache', ...basicLogin(url) };
  // A kept connection could still lead to the old process. A redirect is not followed: a login page would pass as health.
  const { statusCode, body } = await request(url, { headers, signal, reset: true });
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    onStdout(chunk);
    size += chunk.length;
    if (size > MAX_OUTPUT_BYTES) break;
  }
  if (statusCode < 300) return null;
  return `answered HTTP ${statusCode}${statusCode < 400 ? ', a redirect, which is not followed' : ''}`;
}

async function runCommand(argv: readonly string[], listener: Listener, { run }: Surroundings): Promise<string | null> {
  const { code } = await run(argv, listener);
  listener.signal.throwIfAborted();
  if (code === 0) return null;
  return code === null ? 'was killed by a signal' : `exited ${code}`;
}

/** Rejects only if the caller's signal aborts. */
export async function ask(probe: Probe, around: Surroundings): Promise<Reply> {
  const [stdout, stderr] = [boundedText(), boundedText()];
  const reply = (failure: string | null): Reply => ({
    failure,
    stdout: stdout.text(),
    stderr: stderr.text(),
    truncated: stdout.truncated(),
  });
  const timeout = AbortSignal.timeout(around.timeoutMs);
  const signal = AbortSignal.any([around.signal, timeout]);
  const listener = { signal, onStdout: stdout.add, onStderr: stderr.add };
  try {
    return reply(await (typeof probe === 'string' ? fetchUrl(probe, listener) : runCommand(probe, listener, around)));
  } catch (error) {
    around.signal.throwIfAborted();
    if (timeout.aborted) return reply(`gave no answer within ${Math.ceil(around.timeoutMs / 1000)} s`);
    // When every address of a host refuses, the error has a code and no message.
    const { message, code } = error as NodeJS.ErrnoException;
    return reply(`failed (${around.redact(message || String(code))})`);
  }
}
