// Nothing is stuck, and nothing hides that it needs a person.
import { liveAttempt } from '../../core/attempt/index.ts';
import { ruleFor, type Standing } from '../../core/machine/check/index.ts';
import { deadlineOf, isTerminal } from '../../core/machine/index.ts';
import { run, type Run } from '../../core/run/index.ts';
import { displayOf } from '../../core/work/display.ts';
import { wantsAttention, work } from '../../core/work/index.ts';
import { needsPerson, preferredActions } from '../../core/work/needs.ts';
import { deskAmong, itemsAmong, offered } from './trace.ts';

const GIVING_UP = ['cancel', 'discard', 'resolve'];
const NO_WAY_FORWARD = [...GIVING_UP, 'archive', 'reactivate', 'pause', 'resume', 'diagnose'];

const everyFailureHasAWayForward = ruleFor(work, {
  name: 'no-dead-end',
  atRest(item) {
    const { state, context } = item.snapshot;
    if (state !== 'needs-attention' && !wantsAttention(item.snapshot)) return null;
    const actions = offered(item);
    const primary = preferredActions(item.snapshot).some((name) => actions.includes(name));
    if (!primary) return 'It asks for attention, but has no primary action.';
    // A blocked parent's way forward is on its child.
    if (state !== 'needs-attention' || context.failure?.reason === 'child-blocked') return null;
    return actions.every((name) => NO_WAY_FORWARD.includes(name)) && `${context.failure?.reason} has no way forward.`;
  },
});

const mayYetCross =
  (incident: string) =>
  ({ machine, snapshot }: Standing): boolean =>
    machine.name === run.name &&
    !isTerminal(machine.table.states[snapshot.state]!) &&
    (snapshot.context as Run).links.includes(incident);

const everyWaitIsKnown = ruleFor(work, {
  name: 'no-dead-end',
  atRest(item, all) {
    const { id, machine, snapshot } = item;
    const { state, context } = snapshot;
    if (state === 'verifying' && context.gate?.verified) {
      return (
        !needsPerson(snapshot) && !all.some(mayYetCross(id)) && 'No run is left to try the repair, and nobody is told.'
      );
    }
    const spec = machine.table.states[state]!;
    const forLane = state === 'approved' && context.lane !== null;
    if ('outcome' in spec || (spec.waitsOn === 'person' && !forLane) || deadlineOf(machine, snapshot)) return null;
    const { line = [], laneLine = [] } = deskAmong(all) ?? {};
    const inLine = [...line, ...laneLine].some(({ item }) => item === id);
    const openChild = context.children.some(({ status }) => status !== 'done' && status !== 'cancelled');
    const waits = inLine || (state === 'queued' && context.paused) || (state === 'waiting-on-children' && openChild);
    return !waits && `It is ${state}, but nothing is under way that would move it on.`;
  },
});

const blockedChildSurfaces = ruleFor(work, {
  name: 'blocked-child-surfaces',
  atRest({ id, snapshot }, all) {
    const { state, context } = snapshot;
    const parent = itemsAmong(all).find((item) => item.id === context.parent)?.snapshot;
    if (!parent || state !== 'needs-attention') return null;
    if (!wantsAttention(snapshot) && !context.archived) return `${id} has stopped, but does not show in attention.`;
    // The parent's own inspector may be at work, or waiting to be.
    if (liveAttempt(parent.context) || parent.state === 'queued') return null;
    const { job } = displayOf(parent, deskAmong(all)!);
    return (job === 'running' || job === 'queued') && `${id} has stopped, but its parent shows as ${job}.`;
  },
});

export const progressRules = [everyFailureHasAWayForward, everyWaitIsKnown, blockedChildSurfaces];
