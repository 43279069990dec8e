import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { openLog } from './log.ts';
import { redactor } from './redact.ts';

test('a stream is redacted as the whole text would be, wherever it is cut', () => {
  const word = (limits) => fc.string({ unit: fc.constantFrom('a', 'b', '.'), ...limits });
  const secrets = fc.array(word({ minLength: 4, maxLength: 7 }), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(secrets, fc.array(word({ maxLength: 6 }), { minLength: 20, maxLength: 60 }), (secrets, chunks) => {
      const { stream, text } = redactor(secrets);
      const { push, end } = stream();
      const shown = chunks.map(push).join('') + end();
      expect(shown).toBe(text(chunks.join('')));
      expect(secrets.filter((secret) => shown.includes(secret))).toEqual([]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('only what could start a secret is held back', () => {
  const { push } = redactor(['hunter2']).stream();
  expect([push('a hunt'), push('ing trip')]).toEqual(['a ', 'hunting trip']);
});

test('a secret is known line by line, in JSON and in a URL, and a setting is no secret', () => {
  const { text } = redactor(['first line\r\nsecond line', 'p@ss"word', '1', 'true', '']);
  expect(text('second line, p@ss\\"word, p%40ss%22word, 1 is true')).toBe('***, ***, ***, 1 is true');
});

test('a full log says so once, and still has a tail', () => {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-log-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const log = openLog(join(folder, 'log'), redactor([]), 5);
  ['one ', 'two ', 'three'].forEach(log.text().push);
  expect(readFileSync(join(folder, 'log'), 'utf8')).toBe('one two \n[pawl] The log is full. The rest is left out.\n');
  expect(log.tail()).toBe('one two three');
});
