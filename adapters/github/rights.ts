import * as z from 'zod';
import type { GitHub } from './client.ts';
import type { MergeMethod } from './pulls.ts';

// GitHub leaves out what the token may not see, and nothing is held against it for that.
const allowed = z.boolean().default(true);

const repository = z.object({
  permissions: z.object({ push: allowed }).prefault({}),
  allow_merge_commit: allowed,
  allow_squash_merge: allowed,
  allow_rebase_merge: allowed,
});

export async function readRights(github: GitHub): Promise<{ writes: boolean; methods: MergeMethod[] }> {
  const found = await github.get('', {}, repository);
  const allows = {
    merge: found.allow_merge_commit,
    squash: found.allow_squash_merge,
    rebase: found.allow_rebase_merge,
  };
  return {
    writes: found.permissions.push,
    methods: (Object.keys(allows) as MergeMethod[]).filter((one) => allows[one]),
  };
}
