import { story } from '../../../core/machine/check/index.ts';
import { releaseAt } from '../worlds/index.ts';
import { deploying, given, rejected } from './common.ts';

const plain = given({}, ['a', 'a.intent']);
const family = given({ trust: releaseAt(3) }, ['a', 'a.1', 'a.2', 'a.3']);

const routing = `
  a: an intent is filed => planned -askForSlot
  a: owner sends start => routing +launch
  a: a runner claims it => routing`;

const split = `${routing}
  a: the operator splits it in two, one after the other => waiting-on-children +account
  a.1 => routing
  a.2 => planned`;

const built = (id: string): string => `
  ${id}: a runner claims it
  ${id}: the operator sends it to a builder => dispatching builder
  ${id}: a runner claims it
  ${id}: the writer changes the code
  ${id}: a runner claims it`;

const done = (id: string): string => `${built(id)}
  ${id}: the reviewer approves
  ${id}: it needs no rebase
  ${id}: the push lands => resolved landed`;

const lost = `${split}
  a.1: owner sends cancel
  a.2 => needs-attention dependency-lost`;

export const intentStories = [
  story(
    'an idea is drafted in a conversation, and builds only when it is started',
    plain,
    `
    a: an idea is filed => idea
    a: owner sends edit => idea
    a: owner sends refine => planning +launch
    a: a runner claims it
    a: the planner asks a question => needs-attention needs-input
    a: owner sends replan => refused builds
    a: owner sends revise => refused builds
    a: owner sends answer => planning
    a: a runner claims it
    a: the planner drafts it => planned -askForSlot
    a: owner sends build => dispatching builder`,
  ),
  story(
    "an operator's question or unsound split stops the intent",
    plain,
    routing,
    `
    a: the operator asks a question => needs-attention needs-input
    a: owner sends answer => routing
    a: a runner claims it
    a: the operator splits it in a cycle => needs-attention invalid-result
    a: owner sends reroute => refused builds
    a: owner sends build => dispatching builder`,
  ),
  story('stopped work can be planned again', plain, rejected(), 'a: owner sends replan => planning'),
  story('stopped work can be routed again', plain, rejected(), 'a: owner sends reroute => routing'),
  story(
    'research ends in a report, from which one intent can be made',
    plain,
    `
    a: research is filed => dispatching researcher
    a: a runner claims it
    a: stale: the researcher reports => refused endsLiveAttempt
    a: the researcher reports => resolved report
    a: owner sends create-intent => resolved report
    a.intent => planned
    a: owner sends create-intent => refused unlinked`,
  ),
  story(
    'a parent resolves only when its children have',
    family,
    split,
    `
    a.2: owner sends start => refused mayStart
    a.2: owner sends build => refused mayStart
    a.2: owner sends refine => refused mayStart`,
    done('a.1'),
    `
    a => waiting-on-children
    a.2 => routing`,
    done('a.2'),
    'a => resolved children',
  ),
  story(
    'a blocked child blocks its parent, and recovering it resumes the family',
    family,
    split,
    built('a.1'),
    `
    a.1: the reviewer rejects
    a => needs-attention child-blocked
    a: owner sends resolve => refused noOpenChildren
    a: owner sends drop => refused isWayOut
    a: owner sends replace => refused isWayOut
    a: owner sends diagnose
    a: a runner claims it
    a.1: owner sends repair
    a: the inspector reports => waiting-on-children
    a.1: it fails to start
    a: owner sends diagnose
    a.1: owner sends retry
    a: it fails to start => waiting-on-children`,
  ),
  story(
    'a lost dependency can be dropped',
    family,
    lost,
    `
    a.2: owner sends diagnose
    a.2: a runner claims it
    a.2: the inspector reports => needs-attention dependency-lost
    a.2: owner sends drop => routing
    a => waiting-on-children`,
  ),
  story(
    'mending a lost dependency ends its diagnosis',
    family,
    lost,
    `
    a.2: owner sends diagnose
    a.2: a runner claims it
    a: owner sends drop
    a.2 => routing`,
  ),
  story(
    'a lost dependency can be replaced',
    family,
    lost,
    `
    a.2: owner sends replace => planned
    a.3 => routing
    a => waiting-on-children`,
  ),
  story(
    'a parent may go on without a cancelled child',
    family,
    split,
    `
    a.2: owner sends cancel
    a => needs-attention dependency-lost
    a: owner sends drop => waiting-on-children`,
    done('a.1'),
    'a => resolved children',
  ),
  story(
    'a parent that drops every child is cancelled',
    family,
    lost,
    `
    a.2: owner sends cancel
    a: owner sends drop => cancelled`,
  ),
  story(
    'a parent may replace a cancelled child',
    family,
    split,
    done('a.1'),
    `
    a.2: owner sends cancel
    a: owner sends replace => waiting-on-children
    a.3 => routing`,
  ),
  story(
    'dropping the last open child resolves the parent',
    family,
    split,
    done('a.1'),
    `
    a.2: owner sends cancel
    a: owner sends drop => resolved children`,
  ),
  story(
    "a parent's pause and cancel reach its children",
    family,
    split,
    `
    a: owner sends pause => waiting-on-children paused
    a.1 => queued paused
    a: owner sends resume
    a.1 => routing
    a: owner sends cancel
    a.1 => cancelled
    a.2 => cancelled`,
  ),
  story(
    "a parent's cancel does not hide what a child did to production",
    given({ trust: releaseAt(3), release: 'deploy' }, ['a', 'a.1', 'a.2']),
    split,
    built('a.1'),
    `
    a.1: the reviewer approves
    a.1: it needs no rebase`,
    deploying('a.1'),
    `
    a: owner sends cancel
    a.2 => cancelled
    a.1: the deploy succeeds
    a.1: production is unhealthy => needs-attention unhealthy`,
  ),
  story(
    'it does stop the fix',
    given({ trust: releaseAt(3), release: 'deploy' }, ['a', 'a.1', 'a.2']),
    split,
    built('a.1'),
    `
    a.1: the reviewer approves
    a.1: it needs no rebase`,
    deploying('a.1'),
    `
    a.1: the deploy succeeds
    a.1: production is unhealthy
    a.1: owner sends repair => dispatching fixer
    a: owner sends cancel
    a.1 => needs-attention unhealthy`,
  ),
  story(
    'a diagnosis that would have to wait for tomorrow is not made',
    given({ budget: { attempts: 2, tokens: null } }, ['a', 'a.1', 'a.2']),
    split,
    `
    a.1: it fails to start
    a: owner sends diagnose => needs-attention child-blocked +reconsider`,
  ),
  story(
    'a replacement waits its turn',
    family,
    split,
    `
    a.2: owner sends cancel
    a: owner sends replace => waiting-on-children
    a.3 => planned`,
  ),
  story(
    'resuming a family restarts no child that had stopped',
    family,
    split,
    built('a.1'),
    `
    a.1: the reviewer rejects
    a: owner sends pause
    a.1 => needs-attention review-rejected paused
    a: owner sends resume
    a.1 => needs-attention review-rejected
    a.1: owner sends replan
    a.1: a runner claims it
    a.1: the planner drafts it => planned
    a: owner sends pause
    a: owner sends resume
    a.1 => planned`,
  ),
];
