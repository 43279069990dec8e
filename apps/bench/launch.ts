// From a filing to the first line of its agent, beside the least that any launcher of a Node agent must do.
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Item } from '../../core/item/index.ts';
import { hasRunner } from '../collector/attempts/look.ts';
import { folderOf } from '../runner/folder.ts';
import { interleave, lessIsBetter, milliseconds, type Result } from './measure.ts';
import { eventually, run } from './processes.ts';
import { makeRepository } from './repository.ts';
import { withScratch } from './scratch.ts';
import { newSite, serve } from './site.ts';

const FILES = 200;

/** It notes the system's monotonic clock, and then asks a question, so that nothing else is launched. */
const agent = `
  const now = process.hrtime.bigint();
  require('node:fs').writeFileSync(__dirname + '/' + process.env.PAWL_ITEM, String(now));
  console.log('{"outcome": "needs-input", "summary": "Which order?"}');
`;

export const launchResults = (): Promise<Result[]> =>
  withScratch(async (scratch) => {
    const [repo, folder] = [scratch.folder(), scratch.folder()];
    await makeRepository(repo, FILES);
    writeFileSync(join(folder, 'agent.cjs'), agent);
    const site = newSite(scratch, { repo, agent: [process.execPath, join(folder, 'agent.cjs')] });
    const { api } = await serve(scratch, site);

    async function filing(): Promise<number> {
      const began = process.hrtime.bigint();
      const body = { requestId: randomUUID(), title: 'Totals are wrong', type: 'bug' };
      const { id, attempts } = (await api.post<{ incident: Item }>('/incidents', body)).incident;
      const ran = await eventually(() => BigInt(readFileSync(join(folder, id), 'utf8')));
      // What is left of this attempt must not slow the next reading.
      await eventually(() => !hasRunner(folderOf(site.home, attempts[0]!.id)));
      return Number(ran - began) / 1e6;
    }

    async function bare(): Promise<void> {
      await run('git', ['worktree', 'add', '--detach', join(folder, randomUUID())], { cwd: repo });
      await run(process.execPath, ['-e', '0']);
      await run(process.execPath, ['-e', '0']);
    }

    const [ours, peer] = await interleave([filing, () => milliseconds(bare)], 15);
    const peerName = 'git worktree add and two Node starts';
    return [lessIsBetter({ name: 'launch', ours: ours!, peer: peer!, peerName, unit: 'ms' })];
  });
