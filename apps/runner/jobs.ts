// What each role does in a workspace that is ready. All else about an attempt is the same for every role.
import { readFile, writeFile } from 'node:fs/promises';
import { readEnv } from '../../adapters/config/env.ts';
import { listPaths } from '../../adapters/git/index.ts';
import { isAgent, type AgentRole, type Change, type Role } from '../../core/attempt/index.ts';
import { failure, type Ending } from './ending.ts';
import { furnishForCanary, judge, versionOf } from './gates.ts';
import { installHere } from './install.ts';
import { agentOf, gateOf } from './spec.ts';
import { describe, launch, runLanded, type Stage } from './stage.ts';
import { fenceOf, runUntrusted, workspaceVariables, type Argv } from './untrusted.ts';

type Job = (stage: Stage, tree: Change) => Promise<Ending>;

const agent: Job = async (stage, { commit }) => {
  const { config, order, folder, log } = stage;
  const chosen = agentOf(config, order);
  const invocation = chosen.invoke(commit, await fenceOf(stage));
  const { argv, files, reader } = invocation;
  await Promise.all(Object.entries(files).map(([file, text]) => writeFile(file, text)));

  const [stdout, stderr] = [log.text(), log.bytes()];
  const { code, signal, cut } = await launch(stage, {
    argv,
    env: invocation.environment({ ...workspaceVariables(stage), ...readEnv(chosen.agent).env }),
    input: await readFile(folder.brief, 'utf8'),
    onStdout: (chunk) => stdout.push(reader.stdout(chunk)),
    // The reader keeps only the end of this. Redacted after that cut, half of a secret could show.
    onStderr: (chunk) => reader.stderr(Buffer.from(stderr.push(chunk))),
  });
  reader.stderr(Buffer.from(stderr.end()));
  const { log: rest, ...ending } = reader.end({ code, signal, timedOut: cut === 'timed-out', at: Date.now() });
  stdout.push(rest);
  stdout.end();
  return cut === 'interrupted' ? { ...ending, ...failure(cut, 'The agent was stopped.'), resetsAt: null } : ending;
};

async function check(stage: Stage, commands: readonly Argv[], more: object = {}): Promise<Ending> {
  const failed = await runUntrusted(stage, commands);
  if (failed === null) return { ok: true, result: { passed: true, output: stage.log.tail(), ...more } };
  const { argv, outcome } = failed;
  const output = `${describe(argv, outcome)}\n${stage.log.tail()}`.trim();
  return outcome.cut ? failure(outcome.cut, output) : { ok: true, result: { passed: false, output } };
}

const hasPassed = (ending: Ending): boolean => ending.ok && (ending.result as { passed: boolean }).passed;

const checks: Job = async (stage, tree) => {
  const { config, order } = stage;
  const ending = await check(stage, config.checks);
  const gate = order.mends === undefined ? null : gateOf(config, order);
  if (!gate?.canary || !hasPassed(ending)) return ending;

  const ready = await furnishForCanary(stage, gate, tree);
  if ('fault' in ready) return ready;
  if ('commit' in ready) return check(stage, [gate.canary], { canary: true });
  const output = `A repair may not alter the canary that judges it: ${listPaths(ready.altered)}.`;
  return { ok: true, result: { passed: false, output } };
};

const deploy: Job = (stage, { commit }) =>
  runLanded(stage, stage.config.deploy!.argv!, commit, readEnv(stage.config.deploy!).env);

/** Without an `install`, landing has done it all: every gate reads its machinery from the tip. */
const install: Job = async (stage, { commit }) => {
  const gate = gateOf(stage.config, stage.order);
  const ending = gate.install && (await installHere(stage, gate.install, commit));
  return ending?.ok === false ? ending : { ok: true, result: { digest: await versionOf(stage, gate, commit) } };
};

const commands: Record<Exclude<Role, AgentRole>, Job> = { checks, deploy, gate: judge, install };

export const jobOf = (role: Role): Job => (isAgent(role) ? agent : commands[role]);
