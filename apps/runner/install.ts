// A gate's `install` changes the machine that it runs on, so each home keeps note of the repair that it last installed.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { layoutOf } from '../../adapters/config/home.ts';
import { contains, obtain } from '../../adapters/git/index.ts';
import { failure, type Ending, type Failure } from './ending.ts';
import { readJson, replaceFile } from './files.ts';
import { gateOf } from './spec.ts';
import { cloneFor, runLanded, type Stage } from './stage.ts';
import { furnish } from './workspace.ts';

const fileOf = ({ config, order }: Stage, ending: 'json' | 'lock'): string =>
  join(layoutOf(config.home).installed, `${gateOf(config, order).id}.${ending}`);

/** Runs that resume together would otherwise each install, over each other. */
async function inTurn<T>(stage: Stage, work: () => Promise<T>): Promise<T> {
  const { lockFile } = await import('../../adapters/sql/lock.ts');
  await mkdir(layoutOf(stage.config.home).installed, { recursive: true, mode: 0o700 });
  for (; ; await sleep(100, null, { signal: stage.signal })) {
    const unlock = lockFile(fileOf(stage, 'lock'));
    if (unlock) return work().finally(unlock);
  }
}

async function runInstall(stage: Stage, argv: readonly string[], commit: string): Promise<Ending> {
  const ending = await runLanded(stage, argv, commit);
  if (ending.ok) replaceFile(fileOf(stage, 'json'), JSON.stringify(commit), { flush: true });
  return ending;
}

/** Installs the repair that the workspace holds. */
export const installHere = (stage: Stage, argv: readonly string[], commit: string): Promise<Ending> =>
  inTurn(stage, () => runInstall(stage, argv, commit));

async function hasInstalled(stage: Stage, repair: string): Promise<boolean> {
  const [clone, last] = [cloneFor(stage), readJson<string>(fileOf(stage, 'json'))];
  return last !== null && (await obtain(clone, last)) && (await obtain(clone, repair)) && contains(clone, last, repair);
}

/** Ahead of a gate, installs the repair that another seat has installed and this one lacks. */
export async function catchUp(stage: Stage): Promise<Failure | null> {
  const { repair } = stage.order;
  const { install } = gateOf(stage.config, stage.order);
  if (repair === undefined || !install) return null;
  // In this role its setup has the cache that no unreviewed code has written to.
  const order = { ...stage.order, role: 'install', base: null, change: { base: repair, commit: repair } } as const;
  const installing = { ...stage, order };
  return inTurn(stage, async () => {
    if (await hasInstalled(stage, repair)) return null;
    const tree = await furnish(installing, order);
    const ending = 'fault' in tree ? tree : await runInstall(installing, install, repair);
    if (ending.ok) return null;
    const fault = ending.fault === 'interrupted' ? ending.fault : 'setup-failed';
    return failure(fault, `The gate's repair ${repair} could not be installed on this seat.`, ending.detail);
  });
}
