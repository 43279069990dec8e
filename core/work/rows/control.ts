// What a person may do to work that has not failed.
import type { WorkRow } from '../states.ts';
import { recordLoss, revise } from '../updates/failures.ts';
import { archive, discard, pause, reactivate, resolveByArtifact, resume } from '../updates/filing.ts';
import { adoptChange, takeSubmission } from '../updates/judging.ts';
import { takeBack } from '../updates/releasing.ts';

/** A pause frees the lane, which an item must keep while its deploy may still be running. */
const pausable = ['mayPause', 'deployIsOver'] as const;

export const controlRows: WorkRow[] = [
  // A process that has started may finish, since stopping it would waste its work. Nothing starts after it.
  {
    from: 'in-attempt',
    on: 'pause',
    if: [...pausable, 'unclaimed'],
    to: 'queued',
    update: pause,
    frees: ['slot', 'lane'],
  },
  { from: 'queued', on: 'pause', if: pausable, update: pause, frees: ['slot', 'lane'] },
  { from: 'integrating', on: 'pause', to: 'approved', update: pause },
  {
    from: ['in-attempt', 'approved', 'waiting-on-children', 'needs-attention'],
    on: 'pause',
    if: pausable,
    update: pause,
    frees: ['lane'],
  },
  { from: 'queued', on: 'resume', if: ['mayResume'], to: 'queued', update: resume },
  { from: 'approved', on: 'resume', if: ['mayResume', 'needsPull'], to: 'proposing', update: resume },
  { from: 'approved', on: 'resume', if: ['mayResume'], to: 'approved', update: resume },
  { from: 'open', on: 'resume', if: ['mayResume'], update: resume },

  {
    from: ['queued', 'checking', 'reviewing', 'approved', 'integrating'],
    on: 'revise',
    if: ['hasChange', 'unlanded'],
    to: 'queued',
    update: revise,
    frees: ['slot', 'lane'],
  },

  {
    from: ['filed', 'planned', 'queued', 'approved', 'needs-attention'],
    on: 'submit',
    if: ['acceptsSubmission', 'changesSomething'],
    to: 'queued',
    update: [takeSubmission, adoptChange],
    frees: ['slot', 'lane'],
  },
  {
    from: ['in-flight', 'proposing', 'landing'],
    on: 'work-lost',
    if: ['hasUnlandedChange'],
    to: 'needs-attention',
    update: recordLoss,
  },

  {
    from: ['unstarted', 'approved'],
    on: 'resolve',
    if: ['leavesGatesAlone'],
    to: 'resolved',
    update: resolveByArtifact,
  },
  { from: 'resolved', on: 'resolve', if: ['resolvedByOwner', 'sameArtifact'] },

  // The fix ends with the family. The failure that it was to mend does not.
  {
    from: ['unstarted', 'in-flight'],
    on: 'cancel',
    if: ['familyStopsItsFix'],
    to: 'needs-attention',
    update: takeBack,
  },
  { from: ['unstarted', 'in-flight'], on: 'cancel', if: ['mayCancel'], to: 'cancelled' },
  {
    from: 'needs-attention',
    on: 'discard',
    if: ['hasUnlandedWork'],
    to: 'cancelled',
    update: discard,
    do: ['discard'],
  },
  { from: 'cancelled', on: 'discard', if: ['hasUnlandedWork'], update: discard, do: ['discard'] },

  // Archiving is bookkeeping. It stops nothing that is under way.
  { from: 'any', on: 'archive', if: ['unarchived'], update: archive },
  { from: 'any', on: 'reactivate', if: ['archived'], update: reactivate },
];
