import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { rules } from './rules/index.ts';
import { folder, pages } from './testing/pages.ts';

test('docs/tables is what `npm run generate` writes', async () => {
  const written = readdirSync(folder).map((name) => [name, readFileSync(`${folder}/${name}`, 'utf8')]);
  expect(Object.fromEntries(written), 'Run `npm run generate`.').toEqual(await pages());
});

test('docs/rules.md says how each rule is judged', () => {
  const page = readFileSync(`${folder}/../rules.md`, 'utf8');
  expect(rules.map(({ name }) => name).filter((name) => !page.includes(`| \`${name}\` |`))).toEqual([]);
});
