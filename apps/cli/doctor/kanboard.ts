import { readText } from '../../../adapters/config/index.ts';
import { Kanboard } from '../../../adapters/kanboard/kanboard.ts';
import type { Edge } from './check.ts';

export const kanboard: Edge = (config) => {
  if (!config.kanboard) return [];
  const { url, tokenFile, project } = config.kanboard;

  async function run(): Promise<string> {
    const client = new Kanboard({ url, project, token: readText(tokenFile).trim(), timeoutMs: 10_000 });
    try {
      const version = await client.api('getVersion', {});
      const found = await client.api('getProjectByIdentifier', { identifier: project.toUpperCase() });
      return `Kanboard ${version} accepts the token. The project ${project} ${found ? 'is there' : 'will be created'}.`;
    } finally {
      await client.close();
    }
  }
  const mend = `Start Kanboard, check \`kanboard.url\`, and put the token from its Settings > API page in ${tokenFile}.`;
  return [{ name: 'kanboard', mend, run }];
};
