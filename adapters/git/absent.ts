// What a commit names but does not hold. No workspace or export has it.
import { fields, local, type Clone } from './git.ts';

export interface Absent {
  readonly submodules: readonly string[];
  /** Files of which the commit holds only a Git LFS pointer. */
  readonly lfs: readonly string[];
}

async function grep(clone: Clone, commit: string, pattern: string, ...paths: string[]): Promise<string[]> {
  const found = await local(clone, ['grep', '-lzI', '-e', pattern, commit, '--', ...paths], { accept: [1] });
  return fields(found).map((name) => name.slice(commit.length + 1));
}

export async function absentFrom(clone: Clone, commit: string): Promise<Absent> {
  const [folders, rules] = await Promise.all([
    // A submodule counts as a folder, so no file is listed.
    local(clone, ['ls-tree', '-rdz', commit]),
    grep(clone, commit, '^[^#]*filter=lfs', ':(glob)**/.gitattributes'),
  ]);
  return {
    submodules: fields(folders).flatMap((entry) => /^160000 [^\t]+\t(.*)/s.exec(entry)?.[1] ?? []),
    lfs: rules.length === 0 ? [] : await grep(clone, commit, '^version https://git-lfs.github.com/spec/v1$'),
  };
}
