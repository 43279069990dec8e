import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { identify, signalGroup, type Identity } from './identity.ts';

/** How long a group has between SIGTERM and SIGKILL. */
const graceMs = 5_000;

/** How long to go on reading after the exit: a descendant that left the group can hold the pipes open for ever. */
const drainMs = 2_000;

/**
 * The leader waits for one line before it becomes the program. If its parent dies before `onStart` has returned, it
 * reads the end of its input instead, so no program ever runs in a group that nobody knows of.
 */
const gate = 'read -r _ && exec "$@"';

/** Dash, which is Debian's `sh`, would drop every variable with a dot or a dash in its name. */
const shell = existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh';

export interface Command {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  readonly input?: string;
  /** Ends the whole group. */
  readonly signal: AbortSignal;
  /** The program starts only once this has returned. */
  readonly onStart: (leader: Identity) => void;
  readonly onStdout: (chunk: Buffer) => void;
  readonly onStderr: (chunk: Buffer) => void;
}

export interface Exit {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
  /** The abort came before the exit. */
  readonly aborted: boolean;
}

/** On a starved machine a timer fires before the pipes are read, so one more turn of the event loop is allowed. */
const atMost = (ms: number, event: Promise<unknown>): Promise<unknown> =>
  Promise.race([event, sleep(ms, null, { ref: false }).then(() => nextTurn())]);

/**
 * Runs a command as the leader of a new process group, of which nothing survives the call.
 * As in a shell, a program that is missing exits 127, and one that cannot be run 126.
 */
export async function runGroup(command: Command): Promise<Exit> {
  if (command.signal.aborted) return { code: null, signal: 'SIGTERM', aborted: true };
  const { argv, cwd, env } = command;
  const child = spawn(shell, ['-c', gate, 'sh', ...argv], { argv0: 'sh', cwd, env, detached: true });
  if (child.pid === undefined) {
    const [{ code }] = (await once(child, 'error')) as [NodeJS.ErrnoException];
    command.onStderr(Buffer.from(`${argv[0]}: cannot be run (${code})\n`));
    return { code: 126, signal: null, aborted: false };
  }

  const leader = identify(child.pid);
  let killer: NodeJS.Timeout | undefined;
  const end = (): void => {
    signalGroup(leader, 'SIGTERM');
    killer = setTimeout(signalGroup, graceMs, leader, 'SIGKILL');
  };
  command.signal.addEventListener('abort', end);
  const closed = once(child, 'close');
  try {
    command.onStart(leader);
    child.stdout.on('data', command.onStdout);
    child.stderr.on('data', command.onStderr);
    // A program need not read its input.
    child.stdin.on('error', () => {}).end(`\n${command.input ?? ''}`);
    await once(child, 'exit');
    // A wrapper script dies of SIGTERM at once. The tool that it started gets its time to clean up, too.
    if (killer) await atMost(graceMs, closed);
  } finally {
    command.signal.removeEventListener('abort', end);
    clearTimeout(killer);
    signalGroup(leader, 'SIGKILL');
  }

  await atMost(drainMs, closed);
  child.stdout.destroy();
  child.stderr.destroy();
  return { code: child.exitCode, signal: child.signalCode, aborted: killer !== undefined };
}
