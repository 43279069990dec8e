// An export holds only what is in the commit. Deploying one with holes in it would look like success.
import type { Config } from '../../adapters/config/index.ts';
import { absentFrom, listPaths, type Absent, type Clone } from '../../adapters/git/index.ts';
import type { Order } from '../../core/attempt/index.ts';

const holes = {
  submodules: 'empty folders in place of submodules',
  lfs: 'Git LFS pointers in place of files',
} as const;

type Kind = keyof Absent;

export const kindsIn = (absent: Absent): Kind[] =>
  (Object.keys(holes) as Kind[]).filter((kind) => absent[kind].length > 0);

export const describeHoles = (absent: Absent, kinds: readonly Kind[]): string =>
  kinds.map((kind) => `${holes[kind]} (${listPaths(absent[kind])})`).join(' and ');

/** An item's builder is stopped too, so that the owner hears before a model is paid for and a change has landed. */
export const leadsToDeploy = ({ deploy }: Config, { role, plan, mends }: Order): boolean =>
  role === 'deploy' || (role === 'builder' && !plan && !mends && deploy?.argv !== undefined);

/** Throws if an export of the commit lacks anything that the deploy command is not declared to fetch. */
export async function requireWhole({ deploy }: Config, clone: Clone, commit: string): Promise<void> {
  const absent = await absentFrom(clone, commit);
  const kinds = kindsIn(absent);
  const unmet = kinds.filter((kind) => !deploy?.without.includes(kind));
  if (unmet.length === 0) return;
  throw new Error(
    `A deploy would hold ${describeHoles(absent, unmet)}. If the deploy command fetches them itself, or does not need them, set \`deploy.without: [${kinds.join(', ')}]\`.`,
  );
}
