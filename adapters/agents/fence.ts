import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

/** What safe mode keeps from an agent: absolute paths that exist, with links resolved. The innermost decides. */
export interface Fence {
  readonly hidden: readonly string[];
  readonly readable: readonly string[];
}

export const realPath = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

const holds = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);

/**
 * The same secrets, for a rule that allows no exception inside what it denies: a folder that holds something open
 * gives way to its other entries. A link is left alone, since denying it would deny whatever it leads to.
 */
export function deniedAround(hidden: readonly string[], open: readonly string[]): string[] {
  // Both CLIs would take such a path for a pattern, match nothing, and leave the secret open.
  const unfit = hidden.find((path) => /[*?[\]]/.test(path));
  if (unfit) throw new Error(`Safe mode cannot hide ${unfit}. Move it to a path with none of * ? [ ] in it.`);
  const denied = (path: string): string[] => {
    if (open.includes(path)) return [];
    if (!open.some((inner) => holds(path, inner))) return [path];
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) => !entry.isSymbolicLink())
      .flatMap(({ name }) => denied(join(path, name)));
  };
  return [...new Set(hidden.flatMap(denied))];
}

/** A CLI keeps its own tools beside the login, in folders that must stay open. */
export const foldersOf = (home: string, names: readonly string[]): string[] =>
  names.map((name) => join(realPath(home), name));
