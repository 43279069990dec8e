// What an item tells its parent and its children. It is worked out from what changed, so no row can forget to.
import { addCosts, costOfAttempts, type Cost } from '../../attempt/index.ts';
import type { Letter, Snapshot } from '../../machine/index.ts';
import type { Work } from '../context.ts';
import { toWork } from '../events.ts';
import { filingOf } from '../filing.ts';
import { needsPerson } from '../needs.ts';
import { committed, type WorkState } from '../states.ts';
import { cueFor, isOver, type Child, type Cue, type Standing } from './children.ts';
import { MAX_CHILDREN } from './split.ts';

type At = Snapshot<WorkState, Work>;

export function tellFamily(before: At, after: At): Letter[] {
  const { parent, children } = after.context;
  if (parent === null && children.length === 0) return [];
  const [had, cues] = [cuesOf(before.context), cuesOf(after.context)];
  const toChildren = children.flatMap((child, index) => {
    const cue = cues[index]!;
    return tellChild(child, before.context.children[index], cue === (had[index] ?? 'wait') ? null : cue, before, after);
  });
  return [...tellParent(before, after), ...toChildren];
}

function tellParent(before: At, after: At): Letter[] {
  const { parent, id } = after.context;
  if (parent === null) return [];
  const standing = standingOf(after);
  const changed = JSON.stringify(standing) !== JSON.stringify(standingOf(before));
  return changed ? [toWork(parent, { type: 'child-changed', child: id, standing })] : [];
}

/** `known` is the child as it was, and `cue` is null unless that has changed. */
function tellChild(child: Child, known: Child | undefined, cue: Cue | null, before: At, after: At): Letter[] {
  if (isOver(child)) return [];
  // A child that was landing has refused to stop, so it is told again as soon as it can.
  const freed = known?.committed === true && !child.committed;
  if (after.state === 'cancelled')
    return freed || before.state !== 'cancelled' ? [toWork(child.id, { type: 'cancel' })] : [];

  const letters = known ? [] : [birthOf(child, after.context)];
  const held = isHeld(after.context);
  const changed = known !== undefined && held !== isHeld(before.context);
  if (changed || (held && freed)) letters.push(toWork(child.id, { type: held ? 'pause' : 'resume' }));

  if (cue !== null) letters.push(toWork(child.id, { type: 'cue', cue }));
  return letters;
}

/** A paused or archived family starts nothing new. */
const isHeld = ({ paused, archived }: Work): boolean => paused || archived;

/**
 * A parent holds children back only where starting them would gain nothing: while two are in line for a slot, or
 * while as many wait for the lane as one split can make. So the desk's lines stay short however large the family is.
 */
function roomIn({ children }: Work): number {
  return forLaneAmong(children) < MAX_CHILDREN ? 2 - children.filter(({ inLine }) => inLine).length : 0;
}

const forLaneAmong = (children: readonly Child[]): number => children.reduce((sum, { forLane }) => sum + forLane, 0);

function cuesOf(parent: Work): Cue[] {
  let room = roomIn(parent);
  return parent.children.map((child) => {
    const cue = cueFor(child, parent.children);
    const waits = cue === 'go' && (isHeld(parent) || (child.status === 'unstarted' && room-- <= 0));
    return waits ? 'wait' : cue;
  });
}

function birthOf({ id, key, title, description }: Child, parent: Work): Letter {
  const { type, priority } = parent.filing;
  const selection = parent.profile ?? parent.filing.selection;
  const source = { kind: 'family', ref: parent.id, details: { key } };
  const filing = filingOf({ kind: 'intent', title, description, type, priority, selection, source });
  return toWork(id, { type: 'spawn', id, filing, parent: parent.id, level: parent.level + 1 });
}

function standingOf({ state, context: work }: At): Standing {
  return {
    status: statusOf(state, work),
    cause: state === 'needs-attention' ? work.failure!.reason : null,
    committed: committed.some((name) => name === state),
    inLine: state === 'queued' ? waitsForSlot(work) : feedsLine(work),
    forLane: Number(work.lane?.granted === false) + forLaneAmong(work.children),
    cost: costOf(work),
  };
}

/** An item that waits for its account or for tomorrow leaves the slots to its siblings. */
const waitsForSlot = ({ slot, wait }: Work): boolean => slot !== null && (wait === null || wait.why === 'busy');

function feedsLine(parent: Work): boolean {
  const cues = cuesOf(parent);
  return parent.children.some(
    ({ inLine, status }, index) => inLine || (status === 'unstarted' && cues[index] === 'go'),
  );
}

function statusOf(state: WorkState, work: Work): Standing['status'] {
  if (state === 'resolved') return 'done';
  if (state === 'cancelled') return 'cancelled';
  if (state === 'unfiled') return 'unstarted';
  if (state === 'planned') return work.cued ? 'waiting-on-person' : 'unstarted';
  if (state === 'needs-attention') return work.failure!.reason === 'needs-input' ? 'waiting-on-person' : 'blocked';
  if (needsPerson({ state, context: work })) return 'waiting-on-person';
  if (state === 'queued' || state === 'approved') return work.paused ? 'paused' : 'queued';
  if (state === 'waiting-on-children' && isHeld(work)) return 'paused';
  return work.children.some(({ status }) => status === 'waiting-on-person') ? 'waiting-on-person' : 'executing';
}

/** What the item and its descendants have used so far. */
export const costOf = ({ attempts, children }: Work): Cost =>
  children.reduce((sum, { cost }) => addCosts(sum, cost), costOfAttempts(attempts));
