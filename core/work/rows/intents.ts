// Planned work takes the same way as an incident, with more before it: a plan, a route, and perhaps a family.
import type { WorkRow } from '../states.ts';
import { next } from '../updates/attempts.ts';
import { edit } from '../updates/filing.ts';
import * as intent from '../updates/intents.ts';
import { endings } from './attempts.ts';

const planRows: WorkRow[] = [
  { from: ['idea', 'planned'], on: 'edit', update: edit },
  { from: ['idea', 'planned'], on: 'refine', if: ['mayStart'], to: 'queued', update: next('planner') },
  ...endings([
    { from: 'planning', on: 'drafted', if: ['asks'], to: 'needs-attention', update: intent.recordDraft },
    { from: 'planning', on: 'drafted', to: 'planned', update: intent.recordDraft },
  ]),
];

const routeRows: WorkRow[] = [
  { from: 'planned', on: 'start', if: ['mayStart'], to: 'queued', update: next('operator') },
  { from: 'planned', on: 'build', if: ['mayStart'], to: 'queued', update: [intent.pickProfile, next('builder')] },
  ...endings([
    { from: 'routing', on: 'routed', if: ['decidesDirect'], to: 'queued', update: next('builder'), frees: ['slot'] },
    {
      from: 'routing',
      on: 'routed',
      if: ['decidesToAsk'],
      to: 'needs-attention',
      update: intent.recordOperatorQuestion,
    },
    { from: 'routing', on: 'routed', if: ['soundSplit'], to: 'waiting-on-children', update: intent.split },
    { from: 'routing', on: 'routed', to: 'needs-attention', update: intent.recordUnsoundSplit },
  ]),
];

/** A cue ends a diagnosis too, since what was being looked into is over. */
const stopped = ['needs-attention', 'queued', 'dispatching', 'running'] as const;

const childRows: WorkRow[] = [
  { from: 'unfiled', on: 'spawn', to: 'planned', update: intent.spawn },
  { from: 'planned', on: 'cue', if: ['uncued', 'cuedToGo'], to: 'queued', update: [intent.noteCue, next('operator')] },
  { from: 'planned', on: 'cue', if: ['cuedLost'], to: 'needs-attention', update: intent.recordLostDependency },
  {
    from: stopped,
    on: 'cue',
    if: ['lostDependency', 'cuedToGo'],
    to: 'queued',
    update: [intent.noteCue, next('operator')],
    frees: ['slot'],
  },
  { from: stopped, on: 'cue', if: ['lostDependency', 'cuedToWait'], to: 'planned' },
];

const parenting = ['waiting-on-children', 'needs-attention'] as const;

// Splitting is not finishing: a parent stands as its children do.
const parentRows: WorkRow[] = [
  { from: 'needs-attention', on: 'reconsider', if: ['allDropped'], to: 'cancelled' },
  { from: 'any', on: 'child-changed', update: intent.recordStanding, do: ['reconsider'] },
  { from: 'open', on: 'dependency-dropped', update: intent.dropLost },
  { from: 'open', on: 'dependency-replaced', update: intent.replaceLost },
  {
    from: parenting,
    on: 'reconsider',
    if: ['isParent', 'childrenDone'],
    to: 'resolved',
    update: intent.resolveByChildren,
  },
  {
    from: 'waiting-on-children',
    on: 'reconsider',
    if: ['childStopped'],
    to: 'needs-attention',
    update: intent.recordBlockers,
  },
  { from: 'needs-attention', on: 'reconsider', if: ['childStopped'], update: intent.recordBlockers },
  { from: 'needs-attention', on: 'reconsider', if: ['isParent'], to: 'waiting-on-children' },
];

const researchRows: WorkRow[] = [
  ...endings([{ from: 'running', on: 'researched', to: 'resolved', update: intent.resolveByReport }]),
  {
    from: 'resolved',
    on: 'create-intent',
    if: ['hasReport', 'unlinked'],
    update: intent.linkIntent,
    do: ['fileIntent'],
  },
];

export const intentRows: WorkRow[] = [...planRows, ...routeRows, ...childRows, ...parentRows, ...researchRows];
