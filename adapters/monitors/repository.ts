// Finds, for a path that production printed, the file of the repository that it means.
import type { RawFrame } from './report.ts';
import { scrub } from './scrub.ts';

export interface Repository {
  /** The file's path from the repository's root, or null if the frame lies outside. */
  locate(frame: RawFrame): string | null;
}

const LIBRARY =
  /(?:^|\/)(?:node_modules|(?:site|dist)-packages|vendor|gems|pkg\/mod|\.cargo|rustc)\/|^(?:node:|\/usr\/(?:local\/)?(?:lib|go)\/)/;

/** Folders that hold components and are none themselves. */
const CONTAINER = /^(?:src|lib|libs|app|apps|packages|services|internal|pkg|cmd|crates|main|java|kotlin)$/;

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
const endsWith = (path: string, tail: string): boolean => `/${path}`.endsWith(`/${tail}`);

const plainPath = (file: string): string =>
  file
    .replaceAll('\\', '/')
    .replace(/^[a-z-]+:\/\/[^/]*|\?.*/g, '')
    .replace(/^(?:\/?\.{1,2}(?=\/))*\//, '');

/** Production's path may be longer than the repository's (`/srv/shop/src/a.js`), or shorter (`com/shop/A.java`). */
export function repositoryOf(files: readonly string[]): Repository {
  const byName = new Map<string, string[]>();
  for (const file of files) {
    const namesakes = byName.get(nameOf(file));
    if (namesakes) namesakes.push(file);
    else byName.set(nameOf(file), [file]);
  }
  return {
    locate({ file, own }) {
      if (own === false || LIBRARY.test(file)) return null;
      const path = plainPath(file);
      const namesakes = byName.get(nameOf(path)) ?? [];
      const [longest] = namesakes.filter((known) => endsWith(path, known)).sort((a, b) => b.length - a.length);
      const deeper = namesakes.filter((known) => endsWith(known, path));
      return longest ?? (deeper.length === 1 ? deeper[0]! : null);
    },
  };
}

/** While the repository cannot be read, the monitor's word is taken, and is scrubbed like the rest of its words. */
export const unknownRepository: Repository = { locate: ({ file, own }) => (own ? plainPath(scrub(file)) : null) };

export type Components = Readonly<Record<string, readonly string[]>>;

/** The owner's name for the longest path that holds the file, or else its first folder that has a name of its own. */
export function componentOf(file: string, components: Components): string | null {
  const [named] = Object.entries(components)
    .flatMap(([name, paths]) => paths.map((path) => ({ name, path })))
    .filter(({ path }) => `${file}/`.startsWith(`${path}/`))
    .sort((a, b) => b.path.length - a.path.length);
  const folders = file.split('/').slice(0, -1);
  return named?.name ?? folders.find((folder) => !CONTAINER.test(folder)) ?? folders.at(-1) ?? null;
}
