import { connect, readProtection, type Access } from '../../../adapters/github/index.ts';
import { accessFor } from '../github.ts';

const PATIENCE_MS = 10_000;

export interface Landing {
  /** Where to open pull requests; null to land by a push. */
  readonly github: Pick<Access, 'api' | 'repo'> | null;
  readonly notes: readonly string[];
}

/** A protected branch is better found now than by the first push, after an agent has been paid for. */
export async function landingFor(remote: string, branch: string): Promise<Landing> {
  const access = accessFor(remote);
  if (!access) return { github: null, notes: [] };
  try {
    const { guarded } = await readProtection(connect(access)(AbortSignal.timeout(PATIENCE_MS)), branch);
    if (!guarded) return { github: null, notes: [] };
    const note = `${branch} is protected, so changes land by pull request. Put a GitHub token in github.token, and keep that file out of git.`;
    return { github: access, notes: [note] };
  } catch (error) {
    const note = `If ${branch} is protected, set \`land: pull-request\`. GitHub did not say (GH_TOKEN may help): ${(error as Error).message}`;
    return { github: null, notes: [note] };
  }
}
