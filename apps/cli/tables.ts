import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { machinesIn, type Exports } from '../../core/machine/check/index.ts';
import { badUsage } from './failure.ts';

/** What a user's module exports, or Pawl's own tables, worlds and rules. Loading a module runs it. */
export async function loadTables(module: string | undefined): Promise<Exports> {
  if (module === undefined) return import('../../properties/rules/index.ts');
  if (!existsSync(module)) throw badUsage(`${module} does not exist.`);
  const exports = (await import(pathToFileURL(resolve(module)).href).catch((error: NodeJS.ErrnoException) => {
    const typescript = error.code === 'ERR_UNKNOWN_FILE_EXTENSION';
    const instead = typescript
      ? ['This Node does not load TypeScript. Compile it, or set NODE_OPTIONS="--import tsx".']
      : [];
    throw badUsage(`${module} cannot be loaded: ${error.message}`, ...instead);
  })) as Exports;
  if (machinesIn(exports).length > 0) return exports;
  throw badUsage(
    `${module} exports no table.`,
    'Export what defineMachine returns: export const door = defineMachine({ … })',
  );
}
