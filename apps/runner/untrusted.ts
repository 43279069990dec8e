// Setup, checks and gates are the owner's commands, but what they run is an agent's code.
import { mkdir } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import type { Fence } from '../../adapters/agents/index.ts';
import { readEnv, secretPaths } from '../../adapters/config/env.ts';
import { layoutOf } from '../../adapters/config/home.ts';
import { confine, resolvedPath, rulesOf, sandboxProblem, sandboxVariables } from '../../adapters/sandbox/index.ts';
import type { Confinement } from '../../adapters/sandbox/index.ts';
import { untrustedVariables, type Variables } from './environment.ts';
import type { Spec } from './spec.ts';
import { labelsOf, run, type Ran, type Stage } from './stage.ts';

export type Argv = readonly string[];

const needsSandbox = ({ config, order }: Spec): boolean =>
  config.sandbox && (config.workspace.setup.length > 0 || order.role === 'checks' || order.role === 'gate');

const isFenced = ({ config, order: { selection } }: Spec): boolean =>
  selection?.unsafe === false && config.agents.some(({ id, kind }) => id === selection.cli && kind !== 'command');

/** A deploy or an install has a cache of its own, which no unreviewed code has written to. */
const cacheOf = ({ config, order }: Spec): string =>
  join(config.home, 'caches', order.role === 'deploy' || order.role === 'install' ? 'landed' : 'unlanded');

const confinementOf = (stage: Stage, [program = '']: Argv = []): Confinement => ({
  hidden: [stage.config.file, ...secretPaths(stage.config)],
  readable: [join(layoutOf(stage.config.home).clone, 'objects'), ...(isAbsolute(program) ? [program] : [])],
  writable: [stage.folder.workspace, cacheOf(stage)],
});

/** What is kept from setup and checks is kept from an agent in safe mode, by its CLI's own sandbox. */
export async function fenceOf(stage: Stage): Promise<Fence> {
  // Only what exists can be hidden, and a credential may be issued while the agent works.
  await mkdir(layoutOf(stage.config.home).credentials, { recursive: true, mode: 0o700 });
  const { hidden, readable } = confinementOf(stage);
  const rules = rulesOf({ hidden, readable: [...readable, cacheOf(stage)], writable: [] });
  const paths = (wanted: keyof Fence): string[] => rules.flatMap(({ path, access }) => (access === wanted ? path : []));
  return { hidden: paths('hidden'), readable: paths('readable') };
}

/** Behind a fence, tools are found by their real paths, and git does not look for the config that it may not read. */
const fencedVariables = (): Variables => ({ PATH: resolvedPath(), GIT_CONFIG_GLOBAL: '/dev/null' });

/** Throws, with the remedy, if the attempt needs a sandbox and none works. */
export async function prepareSandbox(stage: Stage): Promise<void> {
  if (!needsSandbox(stage)) return;
  await mkdir(cacheOf(stage), { recursive: true });
  const problem = await sandboxProblem(confinementOf(stage));
  if (problem) throw new Error(problem);
}

/** An agent gets these too, so that with no network it still finds what setup fetched. */
export const workspaceVariables = (spec: Spec): Variables => ({
  ...untrustedVariables(),
  ...(isFenced(spec) && fencedVariables()),
  ...(needsSandbox(spec) && sandboxVariables(cacheOf(spec))),
  ...readEnv(spec.config.workspace).env,
  ...labelsOf(spec.order),
});

/** Runs the commands in order, and gives the first that fails. */
export async function runUntrusted(
  stage: Stage,
  commands: readonly Argv[],
): Promise<{ argv: Argv; outcome: Ran } | null> {
  for (const argv of commands) {
    stage.log.note(argv.join(' '));
    const confined = stage.config.sandbox ? confine(argv, confinementOf(stage, argv)) : argv;
    const outcome = await run(stage, confined, workspaceVariables(stage));
    if (outcome.cut || outcome.code !== 0) return { argv, outcome };
  }
  return null;
}
