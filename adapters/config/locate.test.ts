import fc from 'fast-check';
import { expect, test } from 'vitest';
import { skim } from './locate.ts';
import { parseSource } from './source.ts';

test('skimming reads an ordinary config', () => {
  const text =
    '# Shop\nrepo: .\nhome: ~/state  # here\n\nagents:\n  a:\n    home: other\nchecks:\n- [true]\nlisten: 0.0.0.0:80\n';
  expect(skim(text)).toEqual({ home: '~/state', listen: '0.0.0.0:80' });
});

test('skimming agrees with the parser, or leaves the file to it', () => {
  const key = fc.constantFrom(
    'home:',
    'listen:',
    'repo:',
    '"home":',
    'home :',
    '  home:',
    '<<:',
    '  ',
    '#',
    '---',
    '-',
  );
  const value = fc.constantFrom(
    './a',
    '~/b',
    '~',
    'null',
    'a#b',
    'a #b',
    '"a #b"',
    '>',
    '&x c',
    '*x',
    'h:1',
    '{ home: d }',
    '',
    'a b',
  );
  const line = fc.tuple(key, value).map((parts) => parts.join(' '));
  let skimmed = 0;
  fc.assert(
    fc.property(fc.array(line, { maxLength: 4 }), (lines) => {
      const text = lines.join('\n');
      const { document } = parseSource(text);
      const quick = skim(text);
      if (quick === undefined || document.errors.length > 0 || text.includes('*x')) return;
      const { home, listen } = Object(document.toJS());
      expect(quick).toEqual({ home, listen });
      if (home) skimmed++;
    }),
    { seed: 1, numRuns: 1500 },
  );
  expect(skimmed).toBeGreaterThan(5);
});
