import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { resetIn } from './provider.ts';
import { now, read } from './testing/assignment.ts';

const folder = new URL('fixtures/codex/', import.meta.url);
const recorded = (name) => readFileSync(new URL(name, folder), 'utf8');
const codes = JSON.parse(recorded('exit-codes.json'));

/** The streams were recorded with another schema. This makes their answers valid, so only the ending can refuse them. */
const replay = (name, exit = {}) =>
  read('codex', recorded(`${name}.jsonl`).replaceAll('\\"status\\":\\"resolved\\"', '\\"outcome\\":\\"changed\\"'), {
    code: codes[`${name}.jsonl`],
    ...exit,
  });

const changed = { ok: true, result: { outcome: 'changed', summary: 'edited a.txt' } };
const down = (start) => ({ fault: 'engine-down', detail: expect.stringMatching(`^${start}`), usage: null });
const limited = (resetsAt) => ({ fault: 'rate-limited', resetsAt });

describe('streams recorded from the real CLI', () => {
  const endings = {
    success: {
      ...changed,
      usage: { inputTokens: 200, outputTokens: 40, costUsd: null },
      thread: '01a2d68f-a2db-7c90-b1ab-e32bbfe26f2e',
    },
    'file-change': { ...changed, log: expect.stringContaining('update /example/wt/a.txt\n') },
    'safe-commit-add-both-dirs': changed,
    'safe-commit-denied': changed,
    'unsafe-commit': changed,
    'unknown-model': { ...changed, log: expect.stringContaining('Warning: Model metadata') },
    'stream-cut-recovered': changed,
    'schema-violation': { fault: 'invalid-result', usage: { inputTokens: 100 } },
    sigterm: { fault: 'interrupted' },
    'http-429': limited(null),
    'http-429-quota': limited(null),
    'http-429-usage-limit': limited(new Date(2027, 0, 2, 14, 23).getTime()),
    'stream-rate-limit': limited(now + 1_000),
    'http-401': down('Login failed'),
    'http-401-default-retries': down('Login failed'),
    'missing-key': down('Login missing.*agents.codex.envFile'),
    'http-500': down('Outage'),
    'http-500-default-retries': down('Outage'),
    'work-then-500': down('Outage'),
    'stream-cut': down('Outage'),
    'stream-cut-default-retries': down('Outage'),
    'connection-refused': down('Outage'),
  };

  test.each(readdirSync(folder).flatMap((file) => /(.*)\.jsonl$/.exec(file)?.[1] ?? []))('%s', (name) => {
    expect(replay(name)).toMatchObject(endings[name]);
  });

  test('the log reads as what the agent did', () => {
    expect(replay('success').log).toBe(`Thread 01a2d68f-a2db-7c90-b1ab-e32bbfe26f2e
$ /bin/bash -c 'echo new > a.txt && cat a.txt'
new
{"outcome":"changed","summary":"edited a.txt"}
`);
  });

  test('at the deadline, a wait for the network is an outage and anything else a time-out', () => {
    expect(replay('connection-refused', { timedOut: true })).toMatchObject(down('Outage'));
    expect(replay('sigterm', { timedOut: true }).fault).toBe('timed-out');
  });
});

describe('only the final message of a completed turn is a result', () => {
  const [start, end] = [{ type: 'turn.started' }, { type: 'turn.completed' }];
  const item = (fields) => ({ type: 'item.completed', item: fields });
  const say = (text) => item({ type: 'agent_message', text });
  const answer = say(JSON.stringify(changed.result));

  test.each([
    ['prose follows it', [start, answer, say('Or not.'), end], {}, 'invalid-result'],
    ['prose trails it', [start, say(`${answer.item.text} Done.`), end], {}, 'invalid-result'],
    ['work follows it', [start, answer, item({ type: 'command_execution' }), end], {}, 'invalid-result'],
    ['an unreadable event follows it', [start, answer, say(7), end], {}, 'invalid-result'],
    ['it belongs to an earlier turn', [start, answer, end, start, end], {}, 'invalid-result'],
    ['the turn never ends', [start, answer], {}, 'interrupted'],
    ['the exit is not 0', [start, answer, end], { code: 1 }, 'invalid-result'],
    ['no turn starts', [], { code: 2 }, 'engine-down'],
  ])('not when %s', (_, events, exit, fault) => {
    expect(read('codex', events, exit)).toMatchObject({ ok: false, fault });
  });

  test('the to-do list may close after it, and usage that is not given stays unknown', () => {
    expect(read('codex', [start, answer, item({ type: 'todo_list' }), end])).toMatchObject({ ...changed, usage: null });
  });
});

test.each([
  ['Please try again in 1m30.5s. Visit 2 sites', now + 90_500],
  ['Please try again in 250ms.', now + 250],
  ['or try again in 2 days 3 hours 1 minute.', now + (51 * 60 + 1) * 60_000],
  ['or try again at 1:00 PM.', now + 30_000],
  ['or try again at Feb 1st, 2027 12:05 AM.', new Date(2027, 1, 1, 0, 6).getTime()],
  ['or try again at 9:00 AM.', null],
  ['or try again later.', null],
])('the reset in "%s"', (message, at) => {
  expect(resetIn(message, now)).toBe(at);
});

test("a command's long output is cut in the log, and never inside a word that may be a secret", () => {
  const item = { type: 'command_execution', aggregated_output: `${'x'.repeat(7_990)} sk-0123456789abcdef` };
  expect(read('codex', [{ type: 'item.completed', item }]).log).toBe(`${'x'.repeat(7_990)} … (20 more characters)\n`);
});

test.each([
  ['Not logged in. Run `codex login`.', 'Login missing'],
  ['Your access token could not be refreshed. Please log out and sign in again.', 'Login failed'],
])('a start that ends with "%s" says how to log that account in', (stderr, start) => {
  expect(read('codex', '', { code: 1, stderr })).toMatchObject(down(`${start}.*CODEX_HOME=/accounts/work codex login`));
});
