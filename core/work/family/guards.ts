// The conditions on planned work: its route, its family, and research.
import { hasLanded } from '../context.ts';
import { guard } from '../guard.ts';
import { hasStopped, isOver } from './children.ts';
import { flawIn } from './split.ts';

export const intentGuards = {
  decidesDirect: guard<'routed'>('It is not to be built directly.', (_, { result }) => result.decision === 'direct'),
  decidesToAsk: guard<'routed'>('The operator asked nothing.', (_, { result }) => result.decision === 'needs-human'),
  soundSplit: guard<'routed'>(
    'The split is not sound.',
    (work, { result }) => result.decision === 'split' && flawIn(result.children, work) === null,
  ),
  mayStart: guard('A child starts by itself, when what it depends on is done.', ({ cued }) => cued),
  stoppedAtOperator: guard(
    'The operator is not what stopped it.',
    (work) => work.failure!.role === 'operator' && work.children.length === 0 && !hasLanded(work),
  ),
  uncued: guard('It has been started before.', ({ cued }) => !cued),
  isParent: guard('The item has no children.', ({ children }) => children.length > 0),
  noOpenChildren: guard('A parent resolves only when its children have.', ({ children }) => children.every(isOver)),
  cuedToGo: guard<'cue'>('Its dependencies are not done.', (_, { cue }) => cue === 'go'),
  cuedToWait: guard<'cue'>('It is not to wait.', (_, { cue }) => cue === 'wait'),
  cuedLost: guard<'cue'>('No dependency is lost.', (_, { cue }) => cue === 'lost'),
  lostDependency: guard(
    'No dependency is lost.',
    ({ failure, cued }) => failure?.reason === 'dependency-lost' && !cued,
  ),
  childStopped: guard('No child has stopped.', ({ children }) => children.some(hasStopped)),
  allDropped: guard(
    'Some children are still wanted.',
    ({ children }) => children.length > 0 && children.every(({ excused }) => excused),
  ),
  childrenDone: guard('Some children are not done.', ({ children }) =>
    children.every(({ status, excused }) => status === 'done' || excused),
  ),
  hasReport: guard('Only a research report leads to an intent.', ({ resolution }) => resolution?.kind === 'report'),
  unlinked: guard('An intent has been created from it already.', ({ links }) => links.length === 0),
};
