// One world with everything in it would never be finished, so each takes on a few topics and takes them to the end.
// Attempts are not counted: an item may fail and be retried any number of times.
import { defaultPolicy } from '../../../core/policy.ts';
import type { Rung, Rungs } from '../../../core/trust/rungs.ts';
import { monitoredWorlds } from './monitored.ts';
import { forge } from './forge.ts';
import { project } from './project.ts';
import { runWorlds } from './runs.ts';

const { builder } = defaultPolicy.roles;
export const stronger = [{ ...builder, cli: 'stronger' }];
export const onAccount = { builder: { ...builder, account: 'shared' } };

export const releaseAt = (rung: Rung): Rungs => ({ ...defaultPolicy.trust, 'release-production': rung });

const approved = (id: string): string[] =>
  [
    'an incident is filed',
    'a runner claims it',
    'the writer changes the code',
    'a runner claims it',
    'the reviewer approves',
  ].map((says) => `${id}: ${says}`);

const split = [
  'a: an intent is filed',
  'a: owner sends start',
  'a: a runner claims it',
  'a: the operator splits it in two, one after the other',
];

export const worlds = [
  project({
    name: 'building',
    topics: ['tokens', 'faults', 'results', 'rejections', 'verdicts', 'stale', 'recovery', 'cancel'],
    policy: { hasChecks: true, repairs: 1, escalation: stronger },
  }),
  project({
    name: 'steering',
    topics: ['rejections', 'faults', 'stale', 'recovery', 'rework', 'pause', 'cancel'],
    policy: { hasChecks: true },
    lag: 1,
  }),
  project({ name: 'diagnosing', topics: ['tokens', 'results', 'faults', 'recovery', 'diagnose', 'rework', 'stale'] }),
  project({
    name: 'diagnosing on a budget',
    topics: ['faults', 'recovery', 'diagnose', 'stale'],
    policy: { budget: { attempts: 2, tokens: null } },
    lag: 1,
  }),
  project({
    name: 'taking over',
    topics: ['tokens', 'hands', 'loss', 'rejections', 'stale', 'recovery', 'pause', 'cancel'],
    policy: { hasChecks: true, release: 'deploy', trust: releaseAt(2) },
  }),
  project({
    name: 'rebasing',
    topics: ['tokens', 'git', 'rejections', 'stale', 'recovery', 'pause', 'cancel'],
    policy: { hasChecks: true, trust: releaseAt(3) },
    pushes: 1,
  }),
  project({ name: 'racing the branch', topics: ['recovery', 'stale'], policy: { trust: releaseAt(3) }, pushes: 3 }),
  project({
    name: 'deploying',
    topics: ['tokens', 'production', 'stale', 'recovery', 'diagnose', 'pause', 'cancel'],
    except: ['owner sends repair'],
    policy: { release: 'deploy' },
  }),
  project({
    name: 'mending what is live',
    topics: ['production', 'recovery', 'cancel'],
    policy: { release: 'deploy', trust: releaseAt(3) },
    landings: 3,
  }),
  project({
    name: 'a fixer with nothing to mend',
    topics: ['production', 'results', 'recovery', 'cancel'],
    policy: { release: 'deploy', trust: releaseAt(3) },
    landings: 1,
  }),
  project({
    name: 'late reports',
    topics: ['tokens', 'late', 'faults', 'recovery', 'cancel', 'rework'],
    policy: { hasChecks: true, trust: releaseAt(3) },
  }),
  project({
    name: 'late deploys and diagnoses',
    topics: ['tokens', 'late', 'production', 'diagnose', 'cancel'],
    policy: { release: 'deploy', trust: releaseAt(3) },
  }),
  project({ name: 'records', items: ['a', 'a.intent'], topics: ['tokens', 'records', 'archive', 'cancel', 'late'] }),
  project({
    name: 'two items, one slot',
    items: ['a', 'b'],
    topics: ['pause', 'cancel'],
    policy: { slots: 1, hasChecks: true, release: 'deploy', trust: releaseAt(3) },
    lag: 1,
  }),
  project({
    name: 'two items, a moving branch',
    items: ['a', 'b'],
    topics: ['rejections', 'recovery', 'cancel'],
    policy: { release: 'deploy', trust: releaseAt(3) },
    pushes: 1,
  }),
  project({
    name: 'two releases',
    items: ['a', 'b'],
    topics: ['production', 'recovery'],
    except: [
      'owner sends repair',
      'it fails to start',
      'the deploy exits 0, and changes nothing',
      'the deploy is cut short',
      'b: the deploy fails',
      'b: the deploy is cut short once it is live',
      'b: the survey learns nothing',
      'b: production does not answer',
    ],
    policy: { release: 'deploy' },
    opening: [...approved('a'), ...approved('b')],
  }),
  project({
    name: 'accounts',
    items: ['a', 'b'],
    topics: ['accounts', 'recovery'],
    policy: { slots: 1, trust: releaseAt(3), roles: onAccount },
    lag: 1,
  }),
  project({
    name: 'budget',
    items: ['a', 'b'],
    topics: ['tokens'],
    policy: { trust: releaseAt(3), budget: { attempts: 2, tokens: 1 } },
    lag: 1,
  }),
  project({
    name: 'family',
    items: ['a', 'a.1', 'a.2', 'a.3'],
    topics: ['family', 'rejections', 'recovery', 'cancel'],
    except: ['owner sends repair', 'owner sends discard'],
    policy: { trust: releaseAt(3) },
    opening: split,
  }),
  project({
    name: 'a family on hold',
    items: ['a', 'a.1', 'a.2'],
    topics: ['family', 'pause', 'archive'],
    except: ['owner sends build', 'a.1: owner sends archive', 'a.2: owner sends archive', 'a.2: owner sends pause'],
    policy: { trust: releaseAt(3) },
    opening: split,
  }),
  project({
    name: 'a lost dependency',
    items: ['a', 'a.1', 'a.2', 'a.3'],
    topics: ['family', 'recovery', 'cancel', 'diagnose'],
    except: ['a.1: a runner claims it', 'a.2: a runner claims it', 'a.3: a runner claims it'],
    opening: split,
    lag: 1,
  }),
  project({
    name: 'a child in production',
    items: ['a', 'a.1', 'a.2'],
    topics: ['family', 'production', 'recovery', 'cancel'],
    except: [
      ...['a runner claims it', 'it fails to start', 'owner sends cancel'].map((says) => `a.2: ${says}`),
      ...['discard', 'drop', 'replace', 'retry-deploy'].map((type) => `owner sends ${type}`),
      'the deploy exits 0, and changes nothing',
      'the deploy is cut short',
      'the survey learns nothing',
    ],
    policy: { release: 'deploy', trust: releaseAt(3) },
    opening: [...split, 'a.1: a runner claims it', 'a.1: the operator sends it to a builder'],
  }),
  forge({
    name: 'a pull request',
    topics: ['forge', 'stale', 'recovery', 'pause', 'cancel'],
    except: ['owner sends discard', 'owner sends retry'],
  }),
  forge({
    name: 'merged by a person',
    topics: ['merges', 'rejections', 'stale', 'recovery', 'cancel'],
    except: ['owner sends discard'],
    policy: { release: 'deploy' },
    pushes: 1,
  }),
  forge({
    name: 'deploying on merge',
    topics: ['merges', 'production', 'stale', 'recovery', 'cancel'],
    except: ['owner sends discard', 'owner sends repair'],
    policy: { release: 'merge', trust: releaseAt(3) },
    pushes: 1,
  }),
  project({
    name: 'deploying on push',
    topics: ['stale', 'cancel'],
    policy: { release: 'merge', trust: releaseAt(3) },
  }),
  ...monitoredWorlds,
  ...runWorlds,
];
