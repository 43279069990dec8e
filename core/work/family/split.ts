import type { ChildPlan } from '../../attempt/index.ts';
import type { Work } from '../context.ts';

export const MAX_CHILDREN = 50;
export const MAX_LEVELS = 4;

/** Why a split cannot be applied, or null if it can. A child may wait only for its siblings, so no cycle passes a parent. */
export function flawIn(children: readonly ChildPlan[], { level, setAside }: Work): string | null {
  if (setAside !== null) return 'a change of its own has landed and failed, and no child would answer for that';
  if (children.length === 0) return 'it has no children';
  if (children.length > MAX_CHILDREN) return `it has ${children.length} children, and the limit is ${MAX_CHILDREN}`;
  if (level >= MAX_LEVELS) return `it would make the family more than ${MAX_LEVELS} levels deep`;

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
