// What `pawl check` checks when it is given no module.
import { generalRules } from '../../core/machine/check/index.ts';
import { attemptRules } from './attempts.ts';
import { limitRules } from './limits.ts';
import { progressRules } from './progress.ts';
import { releaseRules } from './releases.ts';
import { runRules } from './runs.ts';
import { signalRules } from './signals.ts';
import { trustRules } from './trust.ts';

export { equivalents } from './equivalents.ts';
export { stories } from './stories/index.ts';
export { worlds } from './worlds/index.ts';

export const rules = [
  ...releaseRules,
  ...attemptRules,
  ...limitRules,
  ...progressRules,
  ...trustRules,
  ...signalRules,
  ...runRules,
  ...generalRules,
];
