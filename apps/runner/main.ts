// The runner: one process for one attempt. It starts nothing without the claim, and stores its report before it sends it.
import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { removeWorkspace } from '../../adapters/git/index.ts';
import { identify } from '../../adapters/process/index.ts';
import { isWriter } from '../../core/attempt/index.ts';
import { collectorOf } from './collector.ts';
import { cloneOf, messageOf } from './ending.ts';
import { adoptVariables, type Variables } from './environment.ts';
import { jot, readJson, storeOnce } from './files.ts';
import { folderOf, heartbeatMs, type Folder } from './folder.ts';
import { perform } from './perform.ts';
import { admit, type Spec } from './spec.ts';

function quit(code: number, error: unknown): never {
  console.error(messageOf(error));
  process.exit(code);
}

function readArguments([home, attempt, ...extra]: string[]): [Spec, Folder] {
  try {
    if (!home || !attempt || extra.length > 0) throw new Error('Usage: runner.js HOME ATTEMPT');
    const folder = folderOf(home, attempt);
    const spec = readJson<Spec>(folder.spec);
    if (spec === null) throw new Error(`${folder.spec} is missing.`);
    admit(spec.config, spec.order);
    return [spec, folder];
  } catch (error) {
    return quit(2, error);
  }
}

async function beat({ heartbeat }: Folder): Promise<void> {
  // A missed beat is its own report.
  const touch = (): Promise<void> => writeFile(heartbeat, '').catch(() => {});
  setInterval(touch, heartbeatMs);
  await touch();
}

async function main(spec: Spec, folder: Folder, stop: AbortSignal): Promise<void> {
  const { config, order, limits } = spec;
  const collector = collectorOf(spec, folder);
  const until = Date.now() + limits.lifeMs;
  setTimeout(quit, limits.lifeMs, 1, 'The runner passed its hard deadline.');

  // The collector leaves its stop mark and then looks for runners. Going the other way round, one sees the other.
  const nonce = randomUUID();
  const signature = join(folder.runners, `${nonce}.json`);
  jot(signature, identify(process.pid));
  if (existsSync(folder.stop) || !(await collector.claim(nonce, until, stop))) return rmSync(signature);

  await beat(folder);
  adoptVariables(readJson<Variables>(folder.variables) ?? {});
  rmSync(folder.variables, { force: true });
  const report = await storeOnce(folder.report, await perform(spec, folder, stop));
  await Promise.all([
    collector.deliver(report, stop).catch((error) => console.error(`The report is stored. ${messageOf(error)}`)),
    isWriter(order.role) || removeWorkspace(cloneOf(config), folder.workspace),
  ]);
}

const stop = new AbortController();
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'])
  process.on(signal, () => stop.abort(new Error('It was stopped.')));

main(...readArguments(process.argv.slice(2)), stop.signal).then(
  () => process.exit(0),
  (error) => quit(1, error),
);
