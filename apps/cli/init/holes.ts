import { join } from 'node:path';
import { absentFrom } from '../../../adapters/git/index.ts';
import { describeHoles, kindsIn } from '../../runner/whole.ts';

/** What the checkout has and no workspace will. A folder without a commit has nothing to say. */
export async function holesIn(root: string): Promise<string[]> {
  const absent = await absentFrom({ dir: join(root, '.git'), repo: root, branch: '' }, 'HEAD').catch(() => null);
  const kinds = absent ? kindsIn(absent) : [];
  if (!absent || kinds.length === 0) return [];
  return [
    `Agents, checks and deploys will get ${describeHoles(absent, kinds)}. A deploy must fetch what it needs of them, and set \`deploy.without: [${kinds.join(', ')}]\`.`,
  ];
}
