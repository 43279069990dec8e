// Where an attempt's programs run: its workspace, under its deadlines, into its log.
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Clone } from '../../adapters/git/index.ts';
import { runGroup, type Command, type Exit } from '../../adapters/process/index.ts';
import type { Order } from '../../core/attempt/index.ts';
import { cloneOf, failure, type Ending } from './ending.ts';
import { deployVariables, type Variables } from './environment.ts';
import { jot } from './files.ts';
import type { Folder } from './folder.ts';
import type { Log } from './log.ts';
import type { Spec } from './spec.ts';

export interface Stage extends Spec {
  readonly folder: Folder;
  readonly log: Log;
  /** Aborts when the runner is told to stop, or with a `TimeoutError` at the deadline of this part of the attempt. */
  readonly signal: AbortSignal;
}

export interface Outcome extends Exit {
  /** Why the runner ended the program, if it did. The exit code of a program that was cut short means nothing. */
  readonly cut: 'timed-out' | 'interrupted' | null;
}

const cutOf = ({ reason }: AbortSignal): Outcome['cut'] =>
  (reason as Error).name === 'TimeoutError' ? 'timed-out' : 'interrupted';

/** The group is on record while it runs, so that the collector can end it if the runner is killed. */
export async function launch(
  { folder, signal }: Stage,
  command: Omit<Command, 'cwd' | 'signal' | 'onStart'>,
): Promise<Outcome> {
  const env = { ...command.env, GIT_CEILING_DIRECTORIES: dirname(folder.workspace) };
  const exit = await runGroup({
    ...command,
    env,
    cwd: folder.workspace,
    signal,
    onStart: (leader) => jot(folder.group, leader),
  });
  rmSync(folder.group, { force: true });
  return { ...exit, cut: exit.aborted ? cutOf(signal) : null };
}

export interface Ran extends Outcome {
  /** The last line of standard output that is not blank. */
  readonly lastLine: string;
}

const maxLineLength = 128_000;

/** Runs one of the owner's commands, with all that it prints going to the log. */
export async function run(stage: Stage, argv: readonly string[], env: Variables): Promise<Ran> {
  const [stdout, stderr] = [stage.log.bytes(), stage.log.bytes()];
  let printed = '';
  const keep = (text: string): void => void (printed = (printed + text).slice(-maxLineLength));
  const outcome = await launch(stage, {
    argv,
    env,
    onStdout: (chunk) => keep(stdout.push(chunk)),
    onStderr: stderr.push,
  });
  keep(stdout.end());
  stderr.end();
  return { ...outcome, lastLine: printed.trimEnd().split('\n').at(-1)! };
}

export const cloneFor = ({ config, signal }: Stage): Clone => ({ ...cloneOf(config), signal });

export const labelsOf = ({ role, item, attempt }: Order): Variables => ({
  PAWL_ROLE: role,
  PAWL_ITEM: item,
  PAWL_ATTEMPT: attempt,
});

export function describe(argv: readonly string[], { cut, code, signal }: Outcome): string {
  const cuts = { 'timed-out': 'ran out of time', interrupted: 'was stopped' };
  const ended = cut ? cuts[cut] : signal ? `was ended by ${signal}` : `exited with ${code}`;
  return `\`${argv.join(' ').slice(0, 1000)}\` ${ended}.`;
}

/** Runs a command on a commit that has landed, and so outside the sandbox. */
export async function runLanded(
  stage: Stage,
  argv: readonly string[],
  commit: string,
  own: Variables = {},
): Promise<Ending> {
  const { order, log } = stage;
  log.note(argv.join(' '));
  const outcome = await run(stage, argv, { ...deployVariables(), ...own, ...labelsOf(order), PAWL_COMMIT: commit });
  if (!outcome.cut && outcome.code === 0) return { ok: true };
  const fault = outcome.cut ?? (outcome.signal ? 'interrupted' : 'deploy-failed');
  return failure(fault, describe(argv, outcome), log.tail());
}
