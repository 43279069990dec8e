// Whether an item waits on a person, and what that person should most likely do. It reads nothing but the snapshot.
import { liveAttempt } from '../attempt/index.ts';
import type { Snapshot } from '../machine/index.ts';
import type { Work } from './context.ts';
import type { WorkEventType } from './events.ts';
import { isStranded } from './gate/repair.ts';
import { waitsOnForge } from './pull/guards.ts';
import type { WorkState } from './states.ts';
import { waysOut } from './ways-out.ts';

export type WorkSnapshot = Snapshot<WorkState, Work>;

export function needsPerson({ state, context: work }: WorkSnapshot): boolean {
  switch (state) {
    case 'needs-attention':
      return true;
    case 'filed':
      return !work.historical;
    // A plan can wait, unless a family or a failed deploy waits on it.
    case 'planned':
      return (work.parent !== null && work.cued) || work.setAside !== null;
    case 'approved':
      return !work.paused && !waitsOnForge(work) && (work.lane === null || work.wait !== null);
    // A deploy cannot be called back, so a silent one is left to its deadline.
    case 'deploying':
      return false;
    case 'verifying':
      return isStranded(work);
    default:
      return liveAttempt(work)?.silent === true;
  }
}

/** An item that keeps the lane holds up every release, so archiving it does not quieten it. */
export const wantsAttention = (snapshot: WorkSnapshot): boolean =>
  needsPerson(snapshot) && (!snapshot.context.dismissed || snapshot.context.lane?.granted === true);

/** The first of these that is on offer is the primary action. */
export function preferredActions(snapshot: WorkSnapshot): readonly WorkEventType[] {
  const { state, context: work } = snapshot;
  if (state === 'needs-attention') return waysOut[work.failure!.reason];
  const forward = ['resume', 'dispatch', 'release', 'lift-hold', 'start', 'refine', 'create-intent'] as const;
  return needsPerson(snapshot) ? [...forward, 'cancel'] : forward;
}
