// The diagram and the reference of each of Pawl's tables.
import { resolve } from 'node:path';
import { machinesIn } from '../../core/machine/check/index.ts';
import { toReference, toSvg } from '../../core/machine/diagram/index.ts';
import * as pawl from '../rules/index.ts';

export const folder = resolve(import.meta.dirname, '../../docs/tables');

/** The text of each file, by name. */
export async function pages() {
  const files = {};
  for (const { name, table } of machinesIn(pawl)) {
    const drawn = Object.keys(table.states).length > 1;
    if (drawn) files[`${name}.svg`] = await toSvg(table);
    files[`${name}.md`] = [
      `# The ${name} table`,
      '`npm run generate` writes this page from the table.',
      ...(drawn ? [`![The states of the ${name} table](${name}.svg)`] : []),
      toReference(table),
    ].join('\n\n');
  }
  return files;
}
