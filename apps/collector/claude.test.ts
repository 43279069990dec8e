// The main job through the real Claude Code. Only the model is scripted.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { claudeAccount, lacking, offline } from '../../adapters/agents/testing/clis.ts';
import { startProvider } from '../../adapters/agents/testing/provider.ts';
import { signalGroup } from '../../adapters/process/index.ts';
import { readJson } from '../runner/files.ts';
import { folderOf } from '../runner/folder.ts';
import { world } from './testing/world.ts';

const skip = lacking('claude', 'bwrap', 'socat');

/** The builder starts a command that never ends. The fixer finds the work done, and the reviewer approves it. */
function model({ messages }, n) {
  if (n === 0) return { run: ': > .keep; echo half > half.txt; sleep 600' };
  const commit = /whether commit (\w+)/.exec(JSON.stringify(messages))?.[1];
  if (commit) return { answer: { verdict: 'approved', commit, findings: [], summary: null } };
  return { answer: { outcome: 'changed', summary: 'Mend it' } };
}

test.skipIf(skip)(
  `killed in a command, it leaves its work and none of its sandbox${skip ? ` (${skip})` : ''}`,
  async () => {
    const pawl = await world({}, { start: false });
    const socket = join(pawl.root, 'provider.sock');
    onTestFinished((await startProvider(socket, model)).close);
    const accounts = { work: { home: claudeAccount(join(pawl.root, 'work'), 'key') } };
    pawl.configure({ agents: { claude: { kind: 'claude', argv: offline('claude', socket), accounts } } });
    await pawl.start();

    const id = await pawl.file('Totals are wrong.');
    const folder = folderOf(pawl.home, `${id}-a1`);
    await expect.poll(() => existsSync(join(folder.workspace, 'half.txt'))).toBe(true);
    signalGroup(readJson(folder.group), 'SIGKILL');
    await pawl.until(id, 'interrupted');
    await pawl.act(id, 'repair');
    const { reviewedCommit } = await pawl.until(id, 'resolved');
    expect(pawl.live()).toBe(reviewedCommit);
    expect((await pawl.get(`/items/${id}/diff`)).match(/(?<=^diff --git a\/)\S+/gm)).toEqual(['.keep', 'half.txt']);
  },
);
