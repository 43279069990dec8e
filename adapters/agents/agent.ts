// What every kind of agent has in common. Nothing here starts a process: the runner owns that, its deadline and its log.
import type { AgentRole, Fault, Result, Selection, Usage } from '../../core/attempt/index.ts';
import type { Fence } from './fence.ts';

export interface AgentSettings {
  readonly kind: 'command' | 'codex' | 'claude';
  /** The program and its leading arguments. For Codex and Claude Code the default is the CLI's own name. */
  readonly argv?: readonly string[] | undefined;
  /** The home of the selected account. */
  readonly accountHome?: string | null | undefined;
  /** The modes that the owner allows. The default is safe alone. */
  readonly permissions?: readonly string[] | undefined;
}

export interface Assignment {
  readonly item: string;
  readonly attempt: string;
  readonly role: AgentRole;
  readonly selection: Selection;
  readonly settings: AgentSettings;
  /** The workspace, which is the process's working directory. */
  readonly workspace: string;
  /** The workspace's `HEAD`. */
  readonly head: string;
  /** A folder of this attempt's own, outside the workspace. */
  readonly scratch: string;
  readonly fence: Fence;
}

/** How to start the agent. The brief goes to its standard input, which is then closed. */
export interface Invocation {
  readonly argv: readonly string[];
  /** To write before the start: text by absolute path. */
  readonly files: Readonly<Record<string, string>>;
  /** Takes the environment that the agent may have; withholds what would override the account and adds its own. */
  environment(allowed: Readonly<Record<string, string | undefined>>): Record<string, string>;
  readonly reader: Reader;
}

export interface Exit {
  readonly code: number | null;
  readonly signal: string | null;
  /** The runner ended the process at its deadline. */
  readonly timedOut?: boolean;
  /** Milliseconds since the epoch. A reset that a provider gives as a delay or a time of day counts from here. */
  readonly at: number;
}

export interface Failure {
  readonly ok: false;
  readonly fault: Fault;
  readonly detail: string;
  readonly resetsAt: number | null;
}

export type Answer = { readonly ok: true; readonly result: Result } | Failure;

export interface Spending {
  readonly usage: Usage | null;
  readonly thread: string | null;
}

/** Follows one process in bounded memory. What it returns is not redacted: neither the log nor the ending. */
export interface Reader {
  /** Each takes a chunk and returns the text, often none, to append to the log. */
  stdout(chunk: Uint8Array): string;
  stderr(chunk: Uint8Array): string;
  /** Call once, after the last chunk. `log` is what remains to be appended. */
  end(exit: Exit): Answer & Spending & { readonly log: string };
}

/** The selection cannot be honoured exactly, so nothing may start. */
export class SelectionError extends Error {
  override readonly name = 'SelectionError';
}

/** One kind's reading of its own standard output. */
export interface Transcript {
  /** Takes one line that is not blank, or null for a line too long to keep, and returns its entry for the log. */
  line(text: string | null): string;
  /** `stderr` is the end of standard error. */
  answer(exit: Exit, stderr: string): Answer;
  spending(): Spending;
}

/** What one kind of agent adds to the common part. */
export interface Plan {
  readonly argv: readonly string[];
  readonly files?: Readonly<Record<string, string>>;
  readonly env?: Readonly<Record<string, string>>;
  /** Variables that would override the selection. */
  readonly withhold?: RegExp;
  readonly transcript: Transcript;
  /** Standard output is its own log, so it is passed on as it arrives. */
  readonly verbatim?: boolean;
}
