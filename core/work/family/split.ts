import type { ChildPlan } from '../../attempt/index.ts';

export const MAX_CHILDREN = 50;
export const MAX_LEVELS = 4;

/** Why a split cannot be applied, or null if it can. A child may wait only for its siblings, so no cycle passes a parent. */
export function flawIn(children: readonly ChildPlan[], parentLevel: number): string | null {
  if (children.length === 0) return 'it has no children';
  if (children.length > MAX_CHILDREN) return `it has ${children.length} children, and the limit is ${MAX_CHILDREN}`;
  if (parentLevel >= MAX_LEVELS) return `it would make the family more than ${MAX_LEVELS} levels deep`;

  const keys = children.map(({ key }) => key);
  const repeated = keys.find((key, index) => keys.indexOf(key) !== index);
  if (repeated !== undefined) return `two children have the key "${repeated}"`;

  const unknown = children.flatMap(({ after }) => after).find((key) => !keys.includes(key));
  if (unknown !== undefined) return `a child waits for "${unknown}", which is not one of its siblings`;

  const stuck = neverReady(children).map(({ key }) => `"${key}"`);
  return stuck.length > 0 ? `${stuck.join(', ')} wait on a cycle` : null;
}

function neverReady(waiting: readonly ChildPlan[]): readonly ChildPlan[] {
  const stillWaiting = waiting.filter(({ after }) => waiting.some(({ key }) => after.includes(key)));
  return stillWaiting.length === waiting.length ? waiting : neverReady(stillWaiting);
}
