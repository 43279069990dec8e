import type { Config } from '../../../adapters/config/index.ts';
import { connect, readProtection, readRights, type Access } from '../../../adapters/github/index.ts';
import { accessOf, type GitHubSettings } from '../../collector/github/forge.ts';
import { accessFor } from '../github.ts';
import type { Check, Edge } from './check.ts';

const token = (settings: GitHubSettings, { land }: Config): Check => ({
  name: 'github',
  mend: `Check \`github.repo\` and \`github.merge\`, and put a token that may write to the repository in ${settings.tokenFile}.`,
  async run(signal) {
    const { repo, merge } = settings;
    const { writes, methods } = await readRights(connect(accessOf(settings))(signal));
    if (land === 'pull-request' && !writes) throw new Error(`The token's account may not write to ${repo}.`);
    if (land === 'pull-request' && !methods.includes(merge)) {
      throw new Error(`${repo} does not allow ${merge}. It allows: ${methods.join(', ')}.`);
    }
    return `${repo} accepts the token.`;
  },
});

const protection = (access: Access, { branch, land }: Config): Check => ({
  name: 'protection',
  needs: ['github'],
  mend: 'Check `branch`.',
  async run(signal) {
    const found = await readProtection(connect(access)(signal), branch).catch((error: Error) => error);
    if (found instanceof Error) {
      const detail = `It is not known whether ${branch} is protected. ${found.message}`;
      return { detail, mend: 'Add a `github` section with a token that may read the repository, or set GH_TOKEN.' };
    }
    if (!found.guarded) return `${branch} is not protected.`;
    const detail = `${branch} is protected. Required checks: ${found.checks.map(({ name }) => name).join(', ') || 'none'}.`;
    const mend = 'Unless your git credentials may bypass that, set `land: pull-request` and add a `github` section.';
    return land === 'pull-request' ? detail : { detail, mend };
  },
});

export const github: Edge = (config) => {
  if (config.github) return [token(config.github, config), protection(accessOf(config.github), config)];
  const access = accessFor(config.repo);
  return access ? [protection(access, config)] : [];
};
