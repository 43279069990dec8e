import fc from 'fast-check';
import { expect, test } from 'vitest';
import { frame, stripControls } from './untrusted.ts';

test.each([
  ['colour', '\x1b[31mred\x1b[0m', 'red'],
  ['a clipboard write', 'a\x1b]52;c;ZXZpbA==\x07b', 'ab'],
  ['a link', '\x1b]8;;http://x\x1b\\here\x1b]8;;\x1b\\', 'here'],
  ['an unfinished sequence', 'a\x1b]0;title\nb', 'a]0;title\nb'],
  ['an overwritten line', 'bad\rgood\b\b', 'bad\ngood'],
  ['reordering and invisible letters', 'a\u202eb\u{e0041}', 'ab'],
  ['nothing from ordinary text', 'naïve\t修正 👩‍💻\r\n', 'naïve\t修正 👩‍💻\n'],
])('stripControls removes %s', (_, text, shown) => {
  expect(stripControls(text)).toBe(shown);
});

test('no text or label can leave its frame or keep an escape', () => {
  const unit = fc.constantFrom(...'\n\r\v\f\u0085\u2028\u2029\x1b\x9b\x07[]m x'.split(''), '└─', '┌─', '\x1b[0m');
  const text = fc.string({ unit });
  fc.assert(
    fc.property(text, text, (label, body) => {
      const lines = frame(label, body).split(/[\n\r\v\f\u0085\u2028\u2029]/);
      expect(lines.shift()).toMatch(/^┌─ /);
      expect(lines.pop()).toBe('└─');
      expect(lines.filter((line) => !line.startsWith('│ ') || /\p{Cc}/u.test(line))).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
