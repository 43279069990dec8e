// Where everything lives under `home`. This module imports nothing, so that a quick command can afford it.

export interface Layout {
  readonly home: string;
  /** The owner's credential. */
  readonly token: string;
  /** A file for each other actor's credential, and for any other secret that is made after the start. */
  readonly credentials: string;
  /** The public halves of the keys that have signed artifacts. */
  readonly keys: string;
  readonly port: string;
  /** Unlike `port`, this stays when the collector stops. */
  readonly lastPort: string;
  /** Locked while a collector runs. */
  readonly hold: string;
  /** The SQLite file. */
  readonly store: string;
  /** Exists while the store holds only part of a backup. */
  readonly restoring: string;
  /** The name under which this home sits at a PostgreSQL store. */
  readonly seat: string;
  /** Pawl's own clone of the repository. */
  readonly clone: string;
  /** A folder per attempt: its order, credential, brief, log and result. */
  readonly attempts: string;
  /** For each gate, the repair that was last installed on this machine. */
  readonly installed: string;
  /** Worktrees and exports. Untrusted code runs here, so no secret of Pawl's is ever put below it. */
  readonly workspaces: string;
  /** The folders that `pawl checkout` hands to the owner. */
  readonly checkouts: string;
}

export const layoutOf = (home: string): Layout => ({
  home,
  token: `${home}/token`,
  credentials: `${home}/credentials`,
  keys: `${home}/keys`,
  port: `${home}/control-api.port`,
  lastPort: `${home}/last.port`,
  hold: `${home}/collector.lock`,
  store: `${home}/store/pawl.db`,
  restoring: `${home}/restoring`,
  seat: `${home}/seat.json`,
  clone: `${home}/clone`,
  attempts: `${home}/attempts`,
  installed: `${home}/installed`,
  workspaces: `${home}/workspaces`,
  checkouts: `${home}/checkouts`,
});

/** Such a store is not under `home`, and other homes may share it. */
export const isPostgres = (store: string): boolean => store.startsWith('postgres');
