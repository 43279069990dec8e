// Endings that a scripted model cannot bring about in the real CLI. The others are in real.test.ts.
import { expect, test } from 'vitest';
import { read } from './testing/assignment.ts';

const init = { type: 'system', subtype: 'init', session_id: 'session' };
const closing = { type: 'result', subtype: 'success', is_error: false, structured_output: { outcome: 'changed' } };
const more = { type: 'assistant', message: { content: [{ type: 'text', text: 'One more thing' }] } };
const retry = (error_status) => ({ type: 'system', subtype: 'api_retry', error_status, error: 'unknown' });
const failed = (subtype) => ({ ...closing, subtype, is_error: true });

test.each([
  ['the turns run out', [init, failed('error_max_turns')], { code: 1 }, 'limit-reached'],
  ['the budget runs out', [init, failed('error_max_budget_usd')], { code: 1 }, 'limit-reached'],
  ['the form is never right', [init, failed('error_max_structured_output_retries')], { code: 1 }, 'invalid-result'],
  ['it breaks', [init, failed('error_during_execution')], { code: 1 }, 'engine-down'],
  ['the conversation goes on', [init, closing, more], {}, 'interrupted'],
  ['the answer is invalid', [init, { ...closing, structured_output: { outcome: 'done' } }], {}, 'invalid-result'],
  ['the exit is not 0', [init, closing], { code: 1 }, 'invalid-result'],
  ['it is killed', [init, closing], { code: null, signal: 'SIGKILL' }, 'interrupted'],
  ['the deadline finds it retrying', [init, retry(null)], { timedOut: true }, 'engine-down'],
  ['the deadline finds it held back', [init, retry(429)], { timedOut: true }, 'rate-limited'],
  ['the deadline finds it at work', [init, retry(500), more], { timedOut: true }, 'timed-out'],
])('there is no result when %s', (_, events, exit, fault) => {
  expect(read('claude', events, exit)).toMatchObject({ ok: false, fault, thread: 'session' });
});

test('usage is the total over all models, and a retry or an unknown event spoils nothing', () => {
  const modelUsage = {
    big: { inputTokens: 1, cacheReadInputTokens: 10, cacheCreationInputTokens: 100, outputTokens: 5 },
    small: { inputTokens: 1_000, outputTokens: 50 },
  };
  const events = [init, retry(529), more, { ...closing, modelUsage, total_cost_usd: 0.25 }, { type: 'new_event' }];
  expect(read('claude', events)).toMatchObject({
    ok: true,
    usage: { inputTokens: 1_111, outputTokens: 55, costUsd: 0.25 },
  });
});
