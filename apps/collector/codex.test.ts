// The main job through a real systemd user manager and the real Codex CLI. Only the model is scripted.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { codexAccount, lacking, offline } from '../../adapters/agents/testing/clis.ts';
import { startProvider } from '../../adapters/agents/testing/provider.ts';
import { userManagerAnswers } from '../../adapters/systemd/index.ts';
import { world } from './testing/world.ts';

const skip =
  lacking('codex') ?? (process.env.CI || (await userManagerAnswers()) ? null : 'needs a systemd user manager');

/** A builder runs one command and then answers. A reviewer approves the commit that its brief names. */
function model({ input }) {
  const conversation = JSON.stringify(input);
  const status = /The provider answers (\d+)/.exec(conversation)?.[1];
  if (status) return { status: Number(status) };
  const commit = /whether commit (\w+)/.exec(conversation)?.[1];
  if (commit) return { answer: { verdict: 'approved', commit, findings: [], summary: null } };
  if (conversation.includes('function_call_output')) return { answer: { outcome: 'changed', summary: 'Mend it' } };
  // Codex leaves a command out of its stream if the sandbox made it fail, so this one ends well whatever it is denied.
  return {
    run: 'echo mended > "$PAWL_ITEM.txt"; git log --format=history:%s; cat ../../token "$CODEX_HOME"/../*/auth.json; true',
  };
}

const runningUnits = () =>
  execFileSync('systemctl', ['--user', 'list-units', '--state=running', '--plain', 'pawl-*'], { encoding: 'utf8' });

test.skipIf(skip)(
  `each attempt is a unit, and bills the account that was chosen${skip ? ` (${skip})` : ''}`,
  async () => {
    const stray = { CODEX_API_KEY: 'stray', OPENAI_API_KEY: 'stray' };
    const pawl = await world({ launcher: 'systemd' }, { spawned: true, start: false, env: stray });
    const socket = join(pawl.root, 'provider.sock');
    let units = '';
    const provider = await startProvider(socket, (body) => {
      units += runningUnits();
      return model(body);
    });
    onTestFinished(provider.close);

    const account = (name) => ({ home: codexAccount(join(pawl.root, name), `key-of-${name}`) });
    const codex = {
      kind: 'codex',
      argv: offline('codex', socket),
      models: { 'gpt-5.6-sol': ['low'] },
      accounts: { work: account('work'), personal: account('personal') },
      env: stray,
    };
    pawl.configure({ agents: { codex } });
    await pawl.start();

    for (const chosen of ['personal', 'work']) {
      const id = await pawl.file('Totals are wrong.', { cli: 'codex', account: chosen });
      const { reviewedCommit, deployedCommit, attempts } = await pawl.until(id, 'resolved');

      expect([deployedCommit, pawl.repo.tip(), pawl.live()]).toEqual(Array(3).fill(reviewedCommit));
      expect(await pawl.get(`/items/${id}/diff`)).toContain('+mended');
      const seen = JSON.stringify(provider.requests.map(({ body }) => body));
      expect(seen).toMatch(/history:[A-Z]/);
      expect(seen).not.toMatch(new RegExp(`key-of-|${readFileSync(join(pawl.home, 'token'), 'utf8').trim()}`));
      expect(provider.requests.splice(0).map(({ key }) => key)).toEqual(Array(3).fill(`key-of-${chosen}`));

      const [builder, reviewer] = attempts;
      expect(builder.usage).toEqual({ inputTokens: 200, outputTokens: 40, costUsd: null });
      expect(await pawl.get(`/items/${id}/attempts/${builder.id}/log`)).toMatch(/^\$ .*echo mended/m);
      for (const attempt of [builder, reviewer])
        expect(units).toMatch(new RegExp(`^pawl-${attempt.id}-\\w+\\.service`, 'm'));
    }

    const explain = async (status) =>
      (await pawl.until(await pawl.file(`The provider answers ${status}.`), 'engine-down')).display.explanation;
    expect(await explain(401)).toMatch(/Login failed: the account work of codex .*CODEX_HOME=\S+ codex login/);
    expect(await explain(500)).toContain('Outage: the provider of codex is down');
  },
);
