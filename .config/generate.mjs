// Rewrites the pages of `docs/tables`, which are read from the tables.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { folder, pages } from '../properties/testing/pages.ts';

const files = await pages();
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);
for (const [name, text] of Object.entries(files)) writeFileSync(`${folder}/${name}`, text);
