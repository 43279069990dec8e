// Asking GitHub about a project whose config does not mention it.
import { GITHUB_API, github, isOnGitHub, repoOf } from '../../adapters/config/github.ts';
import type { Access } from '../../adapters/github/index.ts';

/** Null for a remote that is elsewhere. `GITHUB_API_URL` says that it is on a server of one's own. */
export function accessFor(remote: string): Access | null {
  const { GITHUB_API_URL: own, GH_TOKEN, GITHUB_TOKEN } = process.env;
  if (!own && !isOnGitHub(remote)) return null;
  const repo = repoOf(remote);
  const found = github.pick({ api: true, repo: true }).safeParse({ api: own || GITHUB_API, repo });
  return found.success ? { ...found.data, token: () => GH_TOKEN || GITHUB_TOKEN || null } : null;
}
