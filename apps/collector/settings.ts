// The owner's config, as a running collector sees it. They may edit it at any moment, and may break it.
import { unwatchFile, watchFile } from 'node:fs';
import { ConfigError, freshConfig, policyOf, type Config } from '../../adapters/config/index.ts';
import type { Policy } from '../../core/policy.ts';
import { ladder, withLadder, type Ladder } from '../../core/trust/index.ts';

export interface Settings {
  /** The file as it is now, for whatever grants authority. Throws a `ConfigError`. */
  readonly fresh: () => Config;
  /** The same, or the last good one while it is broken, so that work under way can finish. */
  readonly current: () => Config;
  /** The config's, with the owner's promotions and corrections on top. */
  readonly policy: () => Policy;
  /** Is told the ladder whenever that changes. It keeps the latest that it has been told. */
  readonly climb: (ladder: { readonly revision: number; readonly snapshot: { readonly context: Ladder } }) => void;
  /** Is told what the other seats can run, whenever that changes. */
  readonly reach: (elsewhere: readonly string[]) => void;
  /** What is wrong with the file now, if anything. */
  readonly problem: () => ConfigError | null;
  /** Hears when the file changes, breaks or is mended. */
  readonly onChange: (listener: () => void) => void;
  readonly close: () => void;
}

/** Throws a `ConfigError`. `home`, `listen` and `store` keep their first values until the next start. */
export function openSettings(file: string): Settings {
  const read = freshConfig(file);
  const listeners = new Set<() => void>();
  let parsed = read();
  const { home, listen, store } = parsed;
  let config = parsed;
  let moved = ladder.initial.context;
  let climbed = 0;
  let policy = policyOf(config);
  let problem: ConfigError | null = null;

  function refresh(): void {
    const before = { parsed, complaint: problem?.message };
    try {
      parsed = read();
      problem = null;
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      problem = error;
    }
    if (parsed === before.parsed && problem?.message === before.complaint) return;
    config = { ...parsed, home, listen, store, elsewhere: config.elsewhere };
    policy = withLadder(policyOf(config), moved);
    // The change may have been noticed in the middle of a commit.
    queueMicrotask(() => listeners.forEach((listener) => listener()));
  }

  const refreshed =
    <T>(get: () => T) =>
    (): T => {
      refresh();
      return get();
    };

  // Editors replace a file as often as they write to it, and only a watch by name follows both.
  watchFile(config.file, { interval: 1_000, persistent: false }, refresh);
  return {
    fresh: refreshed(() => {
      if (problem) throw problem;
      return config;
    }),
    current: refreshed(() => config),
    policy: refreshed(() => policy),
    climb({ revision, snapshot }) {
      if (revision < climbed) return;
      [climbed, moved] = [revision, snapshot.context];
      policy = withLadder(policy, moved);
    },
    reach: (elsewhere) => void (config = { ...config, elsewhere }),
    problem: refreshed(() => problem),
    onChange: (listener) => void listeners.add(listener),
    close() {
      unwatchFile(config.file, refresh);
      listeners.clear();
    },
  };
}
