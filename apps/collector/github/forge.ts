// The collector's way to GitHub, and what it last ran into there.
import { readText, type Config } from '../../../adapters/config/index.ts';
import { connect, type Access, type GitHub } from '../../../adapters/github/index.ts';

export type GitHubSettings = NonNullable<Config['github']>;

export interface Forge {
  /** Throws if the config has no `github` section. */
  client(signal: AbortSignal): GitHub;
  /** Why the last poll did not finish, and since when polls have been failing. */
  problem: { readonly detail: string; readonly since: number } | null;
}

export const accessOf = ({ api, repo, tokenFile }: GitHubSettings): Access => ({
  api,
  repo,
  token: () => readText(tokenFile).trim(),
});

export function openForge(config: () => Config): Forge {
  let open: { key: string; client: Forge['client'] } | undefined;
  return {
    problem: null,
    client(signal) {
      const { github } = config();
      if (!github) throw new Error('The config no longer has a `github` section.');
      const key = JSON.stringify(github);
      if (open?.key !== key) open = { key, client: connect(accessOf(github)) };
      return open.client(signal);
    },
  };
}
