import { remote, run, text } from '../../../adapters/git/git.ts';
import { fetchTip } from '../../../adapters/git/index.ts';
import { short } from '../../../core/item/index.ts';
import { cloneOf } from '../../runner/ending.ts';
import type { Edge } from './check.ts';

const OLDEST_GIT = '2.38';

export const repository: Edge = (config) => [
  {
    name: 'git',
    mend: `Install git ${OLDEST_GIT} or later.`,
    async run() {
      const version = /\d[\d.]*\d/.exec(text(await run(['--version'])))?.[0] ?? '0';
      if (version.localeCompare(OLDEST_GIT, 'en', { numeric: true }) < 0) throw new Error(`git ${version} is too old.`);
      return version;
    },
  },
  {
    name: 'repository',
    needs: ['git', 'home'],
    mend: 'Check `repo` and `branch`, and that `git ls-remote` reaches it with no prompt: Pawl has no terminal to answer one.',
    run: async (signal) => `${config.branch} is at ${short(await fetchTip({ ...cloneOf(config), signal }))}.`,
  },
  {
    name: 'push',
    needs: ['repository'],
    mend: 'Give your git credentials write access to the repository.',
    async run(signal) {
      const clone = { ...cloneOf(config), signal };
      const refspec = `${await fetchTip(clone)}:refs/heads/${config.branch}`;
      await remote(clone, ['push', '--dry-run', '--', config.repo, refspec], { timeoutMs: 60_000 });
      return 'A dry run was accepted. That does not test branch protection.';
    },
  },
];
