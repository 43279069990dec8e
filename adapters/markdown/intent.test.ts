import { expect, test } from 'vitest';
import { readIntent } from './intent.ts';

test('the first heading is the title, and the lists under "Acceptance" are the criteria', () => {
  const body =
    'As CSV.\n\n```\n## Acceptance\n- not this\n```\n\n## Acceptance criteria\n- [ ] It *opens*\n- It sorts\n\n## Notes\n- nor this';
  expect(readIntent(`\n# Export orders\n\n${body}\n`, 'file')).toEqual({
    id: null,
    title: 'Export orders',
    description: body,
    acceptance: ['It *opens*', 'It sorts'],
    priority: undefined,
    idea: false,
  });
});

test.each([
  ['no-break spaces', '#\u00a0Export\n\n##\u00a0Acceptance\n-\u00a0It opens'],
  ['an opening comment', '<!-- Fill this in -->\n# Export\n\n## Acceptance\n- It opens'],
  ['a line for a heading', '# Export\n\n**Acceptance criteria:**\n- It opens\n\nLater:\n- not this'],
  ['subheadings', '# Export\n\n## Acceptance\n### Files\n- It opens\n\n## Notes\n- not this'],
])('a file with %s keeps its title and criteria', (_, text) => {
  expect(readIntent(text, 'file')).toMatchObject({ title: 'Export', acceptance: ['It opens'] });
});

test('front matter is read in any letter case, and keys of other tools are let be', () => {
  const text = '---\nID: 007\nTitle: Export\npriority: p1\nidea: Yes\ntags: [a]\n---\n# Kept\n';
  expect(readIntent(text, 'file')).toMatchObject({
    id: '007',
    title: 'Export',
    priority: 'P1',
    idea: true,
    description: '# Kept',
  });
});

test('with no heading the name is the title, and a rule further down is no front matter', () => {
  const text = 'Words.\n\n---\n\nid: no\n\n---\n';
  expect(readIntent(text, 'export')).toMatchObject({ id: null, title: 'export', description: text.trim() });
});

test.each([
  [' \n', /empty/],
  ['---\npriority: high\n---\nWords.', /bad "priority"/],
  ['---\njust words\n---\nWords.', /front matter/],
])('%j is refused with the cause', (text, cause) => expect(() => readIntent(text, 'file')).toThrow(cause));
