import { expect, test } from 'vitest';
import { maxLineLength } from './reader.ts';
import { invoke, read } from './testing/assignment.ts';

const result = { outcome: 'changed', summary: 'Réparé 修正' };
const line = JSON.stringify(result);

test.each([
  ['with no line end', line],
  ['after chatter and before blank lines', `working\n${line}\n\n  \n`],
  ['with Windows line ends', `working\r\n${line}\r\n\r\n`],
  ['after a byte-order mark', `\ufeff${line}\n`],
  ['after an earlier result', `{"outcome":"forbidden"}\n${line}\n`],
])('the last line is the result %s', (_, output) => {
  const log = output.replace('\ufeff', '');
  expect(read('command', output)).toEqual({ ok: true, result, usage: null, thread: null, log });
});

test.each([
  ['nothing', '', /no result/],
  ['prose after a result', `${line}\nAll done.\n`, /not JSON\.\nAll done/],
  ['a result over several lines', JSON.stringify(result, null, 2), /not JSON/],
  ['an unknown outcome', '{"outcome":"done"}', /not a valid builder result[^]*outcome/],
  ["another role's result", '{"verdict":"approved","commit":"c"}', /not a valid builder result/],
])('%s is no result', (_, output, detail) => {
  expect(read('command', output)).toMatchObject({ fault: 'invalid-result', detail: expect.stringMatching(detail) });
});

test.each([
  [{ code: 75 }, 'rate-limited'],
  [{ code: 124 }, 'timed-out'],
  [{ code: 2 }, 'engine-down'],
  [{ code: 126 }, 'engine-down'],
  [{ code: 127 }, 'engine-down'],
  [{ code: 1 }, 'invalid-result'],
  [{ code: null, signal: 'SIGKILL' }, 'interrupted'],
  [{ code: null, signal: 'SIGTERM', timedOut: true }, 'timed-out'],
  [{ code: 0, timedOut: true }, 'timed-out'],
])('a valid result does not count after %o', (exit, fault) => {
  expect(read('command', line, exit)).toMatchObject({ ok: false, fault });
});

test('a failure quotes the end of standard error', () => {
  const { detail } = read('command', '', { code: 1, stderr: `${'x'.repeat(100_000)}\nthe cause\n` });
  expect(detail).toMatch(/the cause$/);
  expect(detail.length).toBeLessThan(2_200);
});

test('an endless line is dropped as it arrives, and hides the result before it but not one after', () => {
  const flood = (reader, mebibytes) => {
    const chunk = Buffer.alloc(2 ** 20, 'x');
    for (let count = 0; count < mebibytes; count++) reader.stdout(chunk);
  };
  const exit = { code: 0, signal: null, at: 0 };

  const before = invoke('command').reader;
  before.stdout(Buffer.from(`${line}\n`));
  flood(before, maxLineLength / 2 ** 20 + 1);
  expect(before.end(exit)).toMatchObject({ fault: 'invalid-result', detail: expect.stringContaining('too long') });

  const after = invoke('command').reader;
  flood(after, 520); // More than the longest string that Node can hold.
  after.stdout(Buffer.from(`\n${line}\n`));
  expect(after.end(exit)).toMatchObject({ ok: true, result });
});
