import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isPostgres, layoutOf } from '../../../adapters/config/home.ts';
import { sandboxProblem } from '../../../adapters/sandbox/index.ts';
import { openSqliteStore } from '../../../adapters/sql/sqlite.ts';
import { openSqlStore } from '../../collector/storage.ts';
import { canary, chooseLauncher } from '../../collector/attempts/launchers.ts';
import { rebuildSqlite } from '../advice.ts';
import type { Edge } from './check.ts';

export const home: Edge = (config) => [
  {
    name: 'home',
    mend: 'Set `home` to a folder that you can write to, on a disk with room.',
    async run() {
      await mkdir(config.home, { recursive: true, mode: 0o700 });
      await rm(await mkdtemp(join(config.home, 'doctor-')), { recursive: true });
      return config.home;
    },
  },
  {
    name: 'store',
    needs: ['home'],
    mend: `If the SQLite module does not load, run ${rebuildSqlite()}. If the store is damaged, restore a backup.`,
    async run() {
      const file = layoutOf(config.home).store;
      const shared = isPostgres(config.store);
      const store = await (shared || existsSync(file) ? openSqlStore(config) : openSqliteStore(':memory:'));
      try {
        if (config.store === 'kanboard') return 'The records are in Kanboard. SQLite, which indexes them, loads.';
        return `${shared ? 'PostgreSQL' : 'SQLite'}, with ${(await store.counts()).reduce((sum, { count }) => sum + count, 0)} items.`;
      } finally {
        await store.close();
      }
    },
  },
];

export const launcher: Edge = (config) => [
  {
    name: 'launcher',
    mend: 'See that `systemctl --user status` answers (`loginctl enable-linger` starts a manager), or set `launcher: process`.',
    async run() {
      const chosen = await chooseLauncher(config.launcher);
      await canary(chosen);
      return `The ${chosen.name} launcher ran a canary.`;
    },
  },
];

export const sandbox: Edge = (config) => [
  {
    name: 'sandbox',
    mend: 'Until a sandbox works or is turned off, every attempt that has setup or checks is refused.',
    async run() {
      if (config.workspace.setup.length + config.checks.length === 0) return 'Not needed: there is no setup or check.';
      if (!config.sandbox) {
        const detail = "It is off, so code that an agent wrote can read your credentials and Pawl's.";
        return { detail, mend: 'Remove `sandbox: false`.' };
      }
      const problem = await sandboxProblem();
      if (problem) throw new Error(problem);
      return 'Setup and checks run confined.';
    },
  },
];
