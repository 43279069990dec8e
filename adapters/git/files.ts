import type { Clone } from './git.ts';
import { fields, local } from './git.ts';

export const filesAt = async (clone: Clone, commit: string): Promise<string[]> =>
  fields(await local(clone, ['ls-tree', '-r', '--name-only', '-z', commit]));

/** With no `before`, what the commit itself changed. */
export const filesChanged = async (clone: Clone, before: string | null, commit: string): Promise<string[]> =>
  fields(
    await local(clone, [
      'diff-tree',
      '-r',
      '--name-only',
      '--no-commit-id',
      '-z',
      ...(before ? [before] : []),
      commit,
      '--',
    ]),
  );
