// The worlds of incidents from monitors.
import { defaultPolicy, type Policy } from '../../../core/policy.ts';
import type { Rung } from '../../../core/trust/index.ts';
import { oneMonitor, monitoring } from './monitoring.ts';

export function rungs(fix: Rung, release: Rung, remediation: Rung = 1): Partial<Policy> {
  const trust = {
    ...defaultPolicy.trust,
    'incident-fix:sev:low': fix,
    'release-production': release,
    'production-remediation': remediation,
  };
  return { trust, configuredTrust: trust };
}

const opened = (name: string): string[] => [`sig-${name}: it happens`, `sig-${name}: supervisor opens an incident`];
const unbuilt = ['a runner claims it'];

const fixed = [
  'owner decides',
  'a runner claims it',
  'the writer changes the code',
  'a runner claims it',
  'the reviewer approves',
  'it needs no rebase',
  'the push lands',
  'production is surveyed',
  'a runner claims it',
  'the deploy succeeds',
].map((says) => `inc-a-1: ${says}`);

export const monitoredWorlds = [
  oneMonitor,
  monitoring({
    name: 'a signal in triage',
    matters: ['triage', 'growing', 'overreach'],
    topics: ['cancel'],
    lag: 1,
  }),
  monitoring({
    name: 'two signals, two incidents',
    signals: ['sig-a', 'sig-b'],
    items: ['inc-a-1', 'inc-b-1'],
    matters: ['joining', 'growing'],
    topics: ['cancel'],
    lag: 1,
  }),
  monitoring({
    name: 'asking about a fix',
    signals: ['sig-a', 'sig-b'],
    matters: ['asking', 'deciding', 'growing', 'joining', 'overreach'],
    topics: ['cancel'],
    except: [...unbuilt, 'sig-b: supervisor opens an incident'],
    questions: 1,
    opening: opened('a'),
  }),
  monitoring({
    name: 'an answer on its way',
    matters: ['asking', 'deciding', 'growing', 'holding'],
    topics: ['cancel'],
    except: [...unbuilt, 'owner dispatches it', 'supervisor sends ask, with no as the default'],
    questions: 1,
    opening: opened('a'),
    lag: 1,
  }),
  monitoring({
    name: 'a decision that lapses',
    matters: ['deciding', 'growing'],
    topics: ['rejections', 'recovery', 'cancel'],
    policy: { ...rungs(3, 3), repairs: 1 },
    opening: opened('a'),
  }),
  monitoring({
    name: 'the allowance',
    signals: ['sig-a', 'sig-b'],
    items: ['inc-a-1', 'inc-b-1'],
    matters: ['deciding', 'holding', 'overreach'],
    topics: ['cancel'],
    except: unbuilt,
    policy: { fixes: { ...defaultPolicy.fixes, perDay: 1 } },
    opening: [...opened('a'), ...opened('b')],
  }),
  monitoring({
    name: 'remediations',
    matters: ['remedies', 'growing', 'promoting', 'overreach'],
    topics: ['cancel'],
    policy: { ...rungs(2, 1, 2), remedies: ['restart'] },
    questions: 2,
    opening: opened('a'),
  }),
  monitoring({
    name: 'watching a fix',
    signals: ['sig-a', 'sig-b'],
    items: ['inc-a-1', 'inc-a-2'],
    matters: ['deciding', 'watching', 'joining', 'overreach'],
    topics: ['cancel', 'rework'],
    except: [
      ...['owner decides', 'owner dispatches it'].map((says) => `inc-a-2: ${says}`),
      'sig-b: supervisor opens an incident',
      'supervisor adds it to inc-a-2',
    ],
    policy: { ...rungs(2, 3), release: 'deploy' },
    opening: [...opened('a'), ...fixed],
    lag: 1,
  }),
];
