// Reads a folder into a git tree, through Pawl's clone and Pawl's index. Whatever git data the folder holds is never
// consulted, so nothing an agent did to it can change the result or run a command.
//
// A file name is any bytes, so paths here are held as latin1, which maps each byte to one character and back.
import { fields, local, text, type Clone, type Output } from './git.ts';

export interface Folder {
  readonly clone: Clone;
  readonly path: string;
  readonly index: string;
}

interface Difference {
  readonly path: string;
  readonly oldMode: string;
  /** All zeros where the path is gone. */
  readonly mode: string;
  readonly hash: string;
}

const GONE = '000000';
const SUBMODULE = '160000';

export const rawPath = (path: string): string => Buffer.from(path).toString('latin1');

export const inFolder = ({ clone, path, index }: Folder, args: string[], lines: string[] = []): Promise<Output> =>
  local(clone, args, {
    cwd: path,
    env: { GIT_WORK_TREE: path, GIT_INDEX_FILE: index },
    input: Buffer.from(lines.map((line) => `${line}\0`).join(''), 'latin1'),
  });

async function updateIndex(folder: Folder, flags: string[], lines: string[]): Promise<void> {
  if (lines.length > 0) await inFolder(folder, ['update-index', '-z', ...flags], lines);
}

async function differences(folder: Folder, [command = '', ...args]: string[]): Promise<Difference[]> {
  const { bytes } = await inFolder(folder, [command, '-z', ...args]);
  return [...bytes.toString('latin1').matchAll(/:(\d+) (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g)].map(
    ([, oldMode = '', mode = '', hash = '', path = '']) => ({ oldMode, mode, hash, path }),
  );
}

/** Tells whether a path is one of those given, or lies below one. */
function within(paths: readonly string[]): (path: string) => boolean {
  const known = new Set(paths.map((path) => path.replace(/\/$/, '')));
  const test = (path: string): boolean =>
    known.has(path) || (path.includes('/') && test(path.slice(0, path.lastIndexOf('/'))));
  return test;
}

/** Lines for an exclude file that match exactly these paths. */
export const excludes = (paths: readonly string[]): string[] =>
  paths.map((path) => `/${path.replaceAll(/[\\*?[ ]/g, '\\$&').replaceAll(/[\r\n]/g, '?')}`);

/** The files that are neither tracked nor ignored. A nested repository is one entry, which ends in a slash. */
export const strays = async (folder: Folder): Promise<string[]> =>
  fields(await inFolder(folder, ['ls-files', '-z', '--others', '--exclude-standard']), 'latin1');

/** Brings the index up to date with the files that it already tracks. */
export async function stageTracked(folder: Folder, omitted: readonly string[]): Promise<void> {
  const isOmitted = within(omitted);
  const gone: string[] = [];
  const edited: string[] = [];
  for (const { path, oldMode, mode } of await differences(folder, ['diff-files', '--ignore-submodules=dirty'])) {
    if (isOmitted(path)) continue;
    (mode === GONE || (mode === SUBMODULE && oldMode !== SUBMODULE) ? gone : edited).push(path);
  }
  await updateIndex(folder, ['--force-remove', '--stdin'], gone);
  await updateIndex(folder, ['--remove', '--stdin'], edited);
}

/** Adds new files. A repository inside the folder gives its files, since a link to its commit would lead nowhere. */
export async function stageNew(folder: Folder, omitted: readonly string[]): Promise<void> {
  const isOmitted = within(omitted);
  const found = (await strays(folder)).filter((path) => !isOmitted(path));
  const files = found.filter((path) => !path.endsWith('/'));
  await updateIndex(folder, ['--add', '--remove', '--replace', '--stdin'], files);

  // Git walks into a nested repository only if the index has an entry below it, so lend it one.
  const lent = found.filter((path) => path.endsWith('/')).map((path) => `${path}.pawl-placeholder`);
  if (lent.length === 0) return;
  const empty = text(await inFolder(folder, ['hash-object', '--stdin']));
  const entries = lent.map((path) => `100644 ${empty}\t${path}`);
  await updateIndex(folder, ['--index-info'], entries);
  // Git refuses some names, such as `.GIT`. Omitting what the index did not take keeps this from going on for ever.
  const taken = new Set(fields(await inFolder(folder, ['ls-files', '-z']), 'latin1'));
  const refused = lent.filter((path) => !taken.has(path)).map((path) => path.slice(0, path.lastIndexOf('/')));
  await stageNew(folder, [...omitted, ...refused]);
  await updateIndex(folder, ['--force-remove', '--stdin'], lent);
}

export const writeTree = async (folder: Folder): Promise<string> => text(await inFolder(folder, ['write-tree']));

/** Takes the files that differ between `from` and `to`, as they are in `to`, into `onto`. The index is overwritten. */
export async function transplant(
  folder: Folder,
  from: string,
  to: string,
  onto: string,
  only: readonly string[] = [],
): Promise<string> {
  const changed = await differences(folder, ['diff-tree', '-r', from, to, '--', ...only]);
  await inFolder(folder, ['read-tree', onto]);
  const entries = changed.map(({ mode, hash, path }) => `${mode} ${hash}\t${path}`);
  await updateIndex(folder, ['--index-info'], entries);
  return writeTree(folder);
}
