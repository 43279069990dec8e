// How Pawl runs git: never interactively, with no hooks, and under an identity that needs no configuration.
import { spawn } from 'node:child_process';

/** Pawl's own bare clone, and the branch that it follows. */
export interface Clone {
  /** Where the clone is kept. It is made on first use. */
  readonly dir: string;
  /** A URL or an absolute path. */
  readonly repo: string;
  readonly branch: string;
  /** Other machines have clones too, and unlanded commits travel between them through the repository. */
  readonly shared?: boolean;
  readonly signal?: AbortSignal;
}

export interface Call {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: Buffer | string;
  /** Exit codes other than 0 that are answers, not failures. */
  readonly accept?: readonly number[];
  /** Stop git once it has printed more than this. */
  readonly maxBytes?: number;
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal | undefined;
}

export interface Output {
  readonly code: number;
  readonly bytes: Buffer;
  readonly stderr: string;
}

const passing =
  /could not resolve|connection (refused|reset|closed|timed out)|timed out|failed to connect|couldn't connect|unreachable|no route to host|empty reply|early EOF|hung up|unexpected disconnect|(error:|HTTP) (429|5\d\d)|unadvertised object|cannot lock ref|failed to update ref/i;

/** The message never holds the credentials of a URL. */
export class GitError extends Error {
  /** The network failed or a lock was busy, so the same call may work later. */
  readonly transient: boolean;

  constructor(message: string) {
    super(message.replaceAll(/(?<=:\/\/)[^/\s]*@/g, '').trim());
    this.transient = passing.test(message);
  }
}

export const identity = { name: 'Pawl', email: 'pawl@localhost' } as const;

const MAX_STDERR_CHARS = 8000;

const settings = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  // Anchored work is on disk before it is reported.
  'core.fsync=committed',
  'core.fsyncMethod=batch',
].flatMap((setting) => ['-c', setting]);

/** Of the variables that steer git, only those about reaching a remote are inherited: the rest could redirect it. */
const isInherited = (name: string): boolean =>
  /^(?!GIT_)|^GIT_(SSH|SSL|ASKPASS|PROXY|HTTP|CONFIG_|EXEC_PATH)/.test(name);

function environment(extra: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => isInherited(name))),
    LC_ALL: 'C',
    GIT_TERMINAL_PROMPT: '0',
    GCM_INTERACTIVE: 'never',
    GIT_AUTHOR_NAME: identity.name,
    GIT_AUTHOR_EMAIL: identity.email,
    GIT_COMMITTER_NAME: identity.name,
    GIT_COMMITTER_EMAIL: identity.email,
    ...extra,
  };
}

/** Runs git with the owner's configuration, which knows their credentials. */
export function run(args: readonly string[], call: Call = {}): Promise<Output> {
  const { cwd = '/', accept = [], maxBytes = Infinity, timeoutMs, signal } = call;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    // In a session of its own there is no terminal on which ssh could ask for a passphrase.
    const child = spawn('git', [...settings, ...args], { cwd, env: environment(call.env), detached: true });
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = '';

    const finish = (outcome: number | Error): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      if (typeof outcome === 'number') resolve({ code: outcome, bytes: Buffer.concat(chunks), stderr });
      else reject(outcome);
    };
    const stop = (outcome: number | Error): void => {
      try {
        if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid);
      } catch {
        // macOS refuses to signal a group that has only just ended.
      }
      child.stdout.destroy();
      child.stderr.destroy();
      finish(outcome);
    };
    const abort = (): void => stop(signal?.reason as Error);
    const timer = timeoutMs && setTimeout(() => stop(new GitError(`git ${args[0]} timed out`)), timeoutMs);
    signal?.addEventListener('abort', abort);

    child.stdout.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) stop(0);
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-MAX_STDERR_CHARS)));
    // Git may exit without reading its input; its exit code says whether that matters.
    child.stdin.on('error', () => {}).end(call.input);
    child.on('error', (error) => finish(new GitError(`git could not be started in ${cwd}: ${error.message}`)));
    child.on('close', (code, killedBy) => {
      if (code === 0 || (code !== null && accept.includes(code))) finish(code);
      else finish(new GitError(`git ${args[0]} failed: ${stderr || (killedBy ?? `exit ${code}`)}`));
    });
  });
}

/** Runs a command that talks to the remote. */
export const remote = ({ dir, signal }: Clone, args: readonly string[], call: Call = {}): Promise<Output> =>
  run(args, { signal, timeoutMs: 10 * 60_000, ...call, env: { GIT_DIR: dir } });

/** Nobody's configuration applies inside the clone, so the same tree gives the same bytes on every machine. */
const unconfigured = {
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_ATTR_NOSYSTEM: '1',
  XDG_CONFIG_HOME: '/dev/null',
  GIT_CONFIG_COUNT: '2',
  GIT_CONFIG_KEY_0: 'checkout.workers',
  GIT_CONFIG_VALUE_0: '0',
  GIT_CONFIG_KEY_1: 'core.filesRefLockTimeout',
  GIT_CONFIG_VALUE_1: '2000',
};

/** Runs a command inside the clone. */
export const local = ({ dir, signal }: Clone, args: readonly string[], call: Call = {}): Promise<Output> =>
  run(args, { signal, ...call, env: { ...unconfigured, GIT_DIR: dir, ...call.env } });

export const text = ({ bytes }: Output): string => bytes.toString().trim();

/** The fields of `-z` output. */
export const fields = ({ bytes }: Output, encoding: BufferEncoding = 'utf8'): string[] =>
  bytes.toString(encoding).split('\0').filter(Boolean);
