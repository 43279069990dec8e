import { createHash, randomBytes } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { assembleBrief } from '../../../adapters/agents/brief.ts';
import type { Config } from '../../../adapters/config/index.ts';
import { isAgent, type Launcher, type Order, type Report } from '../../../core/attempt/index.ts';
import { failedReport, failure, messageOf } from '../../runner/ending.ts';
import { runnerVariables } from '../../runner/environment.ts';
import { jot, readJson, storeOnce } from '../../runner/files.ts';
import { signedIn, type Folder } from '../../runner/folder.ts';
import { admit, limitsOf, type Spec } from '../../runner/spec.ts';
import { chooseLauncher } from './launchers.ts';

export interface Receipt {
  readonly launcher: Launcher['name'];
  readonly handle: string;
  readonly at: number;
}

async function storeBrief(config: Config, order: Order, folder: Folder): Promise<Spec['brief']> {
  if (!isAgent(order.role)) return null;
  const additions = [config.briefs[order.role]].filter((file) => file !== undefined);
  const { text, sha256, sources } = await assembleBrief(order, {
    checks: config.checks,
    gates: config.gates,
    additions,
  });
  await writeFile(folder.brief, text, { mode: 0o600, flush: true });
  return { sha256, sources };
}

/** The spec is stored last, so where it exists the rest does. */
async function freeze(config: Config, order: Order, folder: Folder): Promise<Spec> {
  return storeOnce<Spec>(folder.spec, {
    order,
    config,
    token: `${order.attempt}.${randomBytes(32).toString('base64url')}`,
    brief: await storeBrief(config, order, folder),
    limits: limitsOf(config, order),
  });
}

/** Two homes can have an attempt of the same name, and a user has one set of units. */
const launchId = ({ attempt, path }: Folder): string =>
  `${attempt.replaceAll('.', '-')}-${createHash('sha256').update(path).digest('hex').slice(0, 8)}`;

async function start(config: Config, order: Order, folder: Folder, runner: string): Promise<void> {
  admit(config, order);
  const [launcher, spec] = await Promise.all([
    chooseLauncher(config.launcher),
    readJson<Spec>(folder.spec) ?? freeze(config, order, folder),
  ]);
  jot(folder.variables, runnerVariables());
  const handle = await launcher.start({
    id: launchId(folder),
    argv: [process.execPath, runner, spec.config.home, order.attempt],
    output: folder.output,
    limitMs: spec.limits.lifeMs,
  });
  await storeOnce<Receipt>(folder.receipt, { launcher: launcher.name, handle, at: Date.now() });
}

/** A failed launch may have started a runner all the same. This makes sure that none ever claims, if it still can. */
function withdraw(folder: Folder): boolean {
  if (signedIn(folder).length > 0) return false;
  writeFileSync(folder.stop, '');
  return signedIn(folder).length === 0;
}

/** A crash before the receipt is stored can start a second runner. The claim then goes to one of the two. */
export async function launch(
  config: () => Config,
  order: Order,
  folder: Folder,
  runner: string,
): Promise<Report | null> {
  await mkdir(folder.runners, { recursive: true, mode: 0o700 });
  if (existsSync(folder.receipt) || signedIn(folder).length > 0) return null;
  try {
    if (existsSync(folder.stop)) throw new Error('The attempt was stopped before it began.');
    await start(config(), order, folder, runner);
    return null;
  } catch (error) {
    if (!withdraw(folder)) return null;
    await rm(folder.variables, { force: true });
    return storeOnce(folder.report, failedReport(order.attempt, failure('admission-failed', messageOf(error))));
  }
}
