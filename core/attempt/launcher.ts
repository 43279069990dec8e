// The port through which a runner is started. A launcher never says how an attempt went: only a stored report does.

export interface Launch {
  /** Unique on this machine; at most 200 letters, digits, `_` and `-`. */
  readonly id: string;
  /** An absolute program, then nothing but ids and paths: anyone may read a command line. */
  readonly argv: readonly [string, ...string[]];
  /** The file that receives what the program prints. */
  readonly output: string;
  /** The program ends itself within this time. A launcher that can enforce it does. */
  readonly limitMs: number;
}

export interface Launcher {
  readonly name: 'process' | 'systemd';
  /**
   * Starts a program that outlives the caller, with an environment that it must not rely on, and returns a handle.
   * A rejection does not prove that nothing ran.
   */
  start(launch: Launch): Promise<string>;
  /** Whether the program still runs. Rejects if that cannot be known. */
  running(handle: string): Promise<boolean>;
}
