// An export holds only what is in the commit. Deploying one with holes in it would look like success.
import type { Config } from '../../adapters/config/index.ts';
import { absentFrom, listPaths, type Clone } from '../../adapters/git/index.ts';

const holes = {
  submodules: 'empty folders in place of submodules',
  lfs: 'Git LFS pointers in place of files',
} as const;

/** Throws if an export of the commit lacks anything that the deploy command is not declared to fetch. */
export async function requireWhole({ deploy }: Config, clone: Clone, commit: string): Promise<void> {
  const absent = await absentFrom(clone, commit);
  const kinds = (['submodules', 'lfs'] as const).filter((kind) => absent[kind].length > 0);
  const unmet = kinds.filter((kind) => !deploy?.without.includes(kind));
  if (unmet.length === 0) return;
  const found = unmet.map((kind) => `${holes[kind]} (${listPaths(absent[kind])})`).join(' and ');
  throw new Error(
    `The export would hold ${found}. If the deploy command fetches them itself, or does not need them, set \`deploy.without: [${kinds.join(', ')}]\`.`,
  );
}
