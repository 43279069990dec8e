import { attemptGuards } from '../attempt/index.ts';
import type { Reason } from '../work/ways-out.ts';
import { repairOf, type Run } from './context.ts';
import type { RunEvent, RunEventType } from './events.ts';
import { flawInProposal, keptUnder } from './plan.ts';
import { adoptPlan, rungAfter } from './updates.ts';

interface RunGuard<T extends RunEventType> {
  readonly test: (run: Run, event: RunEvent<T>) => boolean;
  readonly refusal: string;
}

function guard<T extends RunEventType = RunEventType>(refusal: string, test: RunGuard<T>['test']): RunGuard<T> {
  return { test, refusal };
}

const gateSays = (outcome: RunEvent<'gated'>['result']['outcome']): RunGuard<'gated'> =>
  guard(`The gate did not say "${outcome}".`, (_, { result }) => result.outcome === outcome);

const stoppedBy = (reason: Reason, refusal: string): RunGuard<RunEventType> =>
  guard(refusal, ({ failure }) => failure!.reason === reason);

const hasChange = ({ head }: Run): boolean => head !== null && head.base !== head.commit;

export const guards = {
  ...attemptGuards,
  knownGates: guard<'submit'>('The plan names a gate that is not configured.', (_, { phases, policy }) =>
    phases.every(({ gate }) => policy.gates.includes(gate)),
  ),
  forItsSlot: guard<'slot-granted' | 'slot-deferred'>(
    'That request was withdrawn.',
    ({ slot }, { ticket }) => slot === ticket,
  ),

  trespasses: guard<'built'>('It left the gates alone.', (_, { trespass = [] }) => trespass.length > 0),
  changesTree: guard<'built'>(
    'The tree is as it was.',
    (_, { result, unchanged }) => result.outcome === 'changed' && !unchanged,
  ),
  findsItDone: guard<'built'>(
    'The phase was not done already.',
    (_, { result, unchanged }) => result.outcome === 'already-satisfied' && unchanged === true,
  ),
  asks: guard<'built'>('The worker asked nothing.', (_, { result }) => result.outcome === 'needs-input'),
  declines: guard<'built'>(
    'The worker did not decline.',
    (_, { result }) => result.outcome === 'forbidden' || result.outcome === 'missing-capability',
  ),

  passed: gateSays('passed'),
  gateIsWrong: gateSays('gate-defective'),
  taskIsWrong: gateSays('contract-defect'),
  lastPhase: guard('There are phases to come.', ({ phases, checkpoints }) => checkpoints.length + 1 === phases.length),
  changedAnything: guard('The run changed nothing.', hasChange),
  resolverNext: guard('No resolver is at work.', ({ next }) => next === 'resolver'),
  proposerNext: guard('No proposal is wanted.', ({ next }) => next === 'proposer'),
  hasCallLeft: guard<'gated' | 'built' | 'failed'>(
    'The budget is empty.',
    (run, event) => rungAfter(run, event) !== null,
  ),
  itsIncident: guard<'gate-repaired' | 'gate-abandoned'>(
    'The run is not waiting for that incident.',
    (run, { incident }) => repairOf(run)?.incident === incident,
  ),
  wasRepaired: guard('The gate has not been repaired for this run.', (run) => repairOf(run) !== undefined),

  soundProposal: guard<'replanned'>(
    'The proposal is not sound.',
    ({ phases }, { result, policy }) => flawInProposal(result.phases, phases, policy.gates) === null,
  ),
  currentProposal: {
    ...guard<'approve' | 'reject-with-feedback' | 'reject-and-fail'>(
      'That proposal has been superseded.',
      ({ proposals }, { proposal = proposals.length }) => proposal === proposals.length,
    ),
    readsInput: true as const,
  },
  leavesNothingToDo: guard('The new plan has phases to run.', ({ proposals, checkpoints }) => {
    const { phases } = proposals.at(-1)!;
    return keptUnder(phases, checkpoints).length === phases.length;
  }),
  keepsAChange: guard('What the new plan keeps changed nothing.', (run) => hasChange(adoptPlan(run))),

  wasAsked: stoppedBy('needs-input', 'Nothing has been asked.'),
  outOfBudget: stoppedBy('budget-exhausted', 'The budget is not empty.'),
  archived: guard('The run is not archived.', ({ archived }) => archived),
  unarchived: guard('The run is archived already.', ({ archived }) => !archived),
};
