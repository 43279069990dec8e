import { expect, test } from 'vitest';
import { machine } from '../cli/testing/pawl.ts';

test('the demo mends a real service, after one rejection', async () => {
  const run = await machine().pawl('demo', '--headless', '--json');
  expect(run.code, run.stderr).toBe(0);
  const { service, item } = run.json();
  expect(service).toEqual({ before: '250', after: '750', live: item.reviewedCommit });
  expect(item.attempts.filter(({ role }) => role === 'reviewer').map(({ outcome }) => outcome)).toEqual([
    'rejected',
    'approved',
  ]);
  expect(run.stderr).toContain('The agents are scripted');
});
