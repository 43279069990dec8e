import { readEnv } from '../../../adapters/config/index.ts';
import { fetchTip } from '../../../adapters/git/index.ts';
import { checkHealth, readRevision } from '../../../adapters/probe/index.ts';
import { surroundings } from '../../collector/releases/production.ts';
import { cloneOf } from '../../runner/ending.ts';
import { requireWhole } from '../../runner/whole.ts';
import { requireProgram } from '../installed.ts';
import type { Check, Edge } from './check.ts';

/** The probes are asked, since they only look. The deploy itself is never run. */
export const deploy: Edge = (config) => {
  const { deploy } = config;
  if (!deploy) return [];
  const { argv, revision, health } = deploy;
  const checks: Check[] = [
    {
      name: 'deploy',
      mend: 'Correct `deploy.argv` or `deploy.envFile`, or make the program executable with `chmod +x`.',
      run: () => (argv ? requireProgram(argv, readEnv(deploy).env) : 'Landing sets it off, so Pawl runs none.'),
    },
    {
      name: 'export',
      needs: ['repository'],
      mend: 'Pawl fetches neither submodules nor Git LFS files. Have `deploy.argv` fetch them for `PAWL_COMMIT`.',
      async run(signal) {
        if (!argv) return 'None is made, since Pawl runs no deploy.';
        const clone = { ...cloneOf(config), signal };
        await requireWhole(config, clone, await fetchTip(clone));
        return 'It holds all that the deploy needs of the commit.';
      },
    },
    {
      name: 'revision',
      mend: '`deploy.revision` must succeed and print the whole hash that is live, or nothing.',
      async run(signal) {
        const { answered, live, detail } = await readRevision(revision, surroundings(config, deploy, signal));
        if (!answered) throw new Error(detail);
        return live ? detail : { detail, mend: 'Unless nothing is deployed yet, make it print the whole live hash.' };
      },
    },
  ];
  if (!health) return checks;
  const mend = 'Mend the service, or `deploy.health`: while it fails, every deploy ends as unhealthy.';
  return checks.concat({
    name: 'health',
    mend,
    async run(signal) {
      // A sick service may be the very thing that Pawl is asked to fix.
      const { healthy, detail } = await checkHealth(health, surroundings(config, deploy, signal));
      return healthy ? detail : { detail, mend };
    },
  });
};
