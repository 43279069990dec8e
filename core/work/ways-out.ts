// Each failure leads to its own recovery. The first way that applies is the item's primary action.

const ways = {
  // The machinery failed, not the work, so a code repair never comes first.
  'admission-failed': ['retry'],
  'setup-failed': ['retry', 'repair'],
  'rate-limited': ['retry', 'repair'],
  'engine-down': ['retry', 'repair'],
  interrupted: ['retry', 'repair'],
  'limit-reached': ['retry', 'repair', 'replan', 'reroute'],
  'timed-out': ['retry', 'repair', 'replan', 'reroute'],
  'invalid-result': ['retry', 'repair', 'replan', 'reroute'],
  'review-failed': ['review-again'],
  'publish-failed': ['retry-publish'],
  'deploy-failed': ['retry-deploy', 'rollback', 'repair', 'replan', 'reroute'],
  'revision-mismatch': ['retry-deploy', 'rollback', 'force-deploy', 'repair', 'replan', 'reroute'],

  // The agent cannot go on without a person.
  'needs-input': ['answer', 'replan'],
  forbidden: ['revise', 'retry', 'replan', 'reroute'],
  'missing-capability': ['retry', 'replan', 'reroute'],
  'budget-exhausted': ['reroute', 'retry', 'repair', 'replan'],

  // The work is wrong.
  'checks-failed': ['repair', 'retry', 'retry-publish', 'replan', 'reroute'],
  'review-rejected': ['repair', 'review-again', 'retry-publish', 'replan', 'reroute'],
  conflict: ['repair', 'retry-publish', 'replan', 'reroute'],
  unhealthy: ['rollback', 'repair', 'retry-deploy', 'replan', 'reroute'],
  regressed: ['repair', 'rollback'],

  // The cause is in another item.
  'child-blocked': ['answer', 'diagnose'],
  'dependency-lost': ['replace', 'drop'],
} as const;

export type Reason = keyof typeof ways;
export type WayOut = (typeof ways)[Reason][number] | (typeof always)[number];

export const reasons = Object.keys(ways) as Reason[];

/** Open to every stopped item, after its own ways, where their guards allow. */
const always = ['answer', 'revise', 'build', 'diagnose', 'rollback', 'resolve'] as const;

export const waysOut = Object.fromEntries(
  reasons.map((reason) => [reason, [...new Set([...ways[reason], ...always])]]),
) as Record<Reason, WayOut[]>;

export const reasonLabels: Record<Reason, string> = {
  'admission-failed': 'Could not start',
  'setup-failed': 'Setup failed',
  'rate-limited': 'Rate limited',
  'engine-down': 'Agent unavailable',
  interrupted: 'Interrupted',
  'limit-reached': 'Out of turns or tokens',
  'timed-out': 'Timed out',
  'invalid-result': 'No valid result',
  'review-failed': 'Review did not finish',
  'publish-failed': 'Could not publish',
  'deploy-failed': 'Deploy failed',
  'revision-mismatch': 'Not live',
  'needs-input': 'Has a question',
  forbidden: 'Not permitted',
  'missing-capability': 'Missing a capability',
  'budget-exhausted': 'Every profile tried',
  'checks-failed': 'Checks failed',
  'review-rejected': 'Rejected in review',
  conflict: 'Conflicts with the branch',
  unhealthy: 'Unhealthy',
  regressed: 'Came back',
  'child-blocked': 'Blocked by its children',
  'dependency-lost': 'Dependency cancelled',
};
