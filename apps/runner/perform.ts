import { basename } from 'node:path';
import { readEnv } from '../../adapters/config/env.ts';
import type { Config } from '../../adapters/config/index.ts';
import type { Change, Fault, Report } from '../../core/attempt/index.ts';
import { conclude, failure, messageOf, type Ending, type Failure } from './ending.ts';
import { storeOnce } from './files.ts';
import type { Folder } from './folder.ts';
import { furnishForGate } from './gates.ts';
import { jobOf } from './jobs.ts';
import { openLog } from './log.ts';
import { redactor } from './redact.ts';
import type { Spec } from './spec.ts';
import type { Stage } from './stage.ts';
import { furnish } from './workspace.ts';

/** The values in every env file, whoever it is for: an agent outside the sandbox could print any of them. */
function secretsOf({ workspace, deploy, agents }: Config): string[] {
  const copies = workspace.copy.map(({ from }) => from).filter((file) => /(?:^|\.)env(?:\.|$)/.test(basename(file)));
  const files = [workspace, deploy, ...agents].map((section) => section?.envFile).concat(copies);
  return files.flatMap((envFile) => {
    try {
      return readEnv({ env: {}, envFile }).secrets;
    } catch {
      // The attempt that needs this file will fail for it.
      return [];
    }
  });
}

async function setUp(stage: Stage): Promise<Change | Failure> {
  const tree = await (stage.order.role === 'gate' ? furnishForGate(stage) : furnish(stage, stage.order));
  return 'fault' in tree ? tree : storeOnce(stage.folder.start, tree);
}

/** Carries out a claimed attempt. Whatever goes wrong, the answer is a report, with no secret in it. */
export async function perform(spec: Spec, folder: Folder, stop: AbortSignal): Promise<Report> {
  const { config, order, limits } = spec;
  const began = performance.now();
  const secrets = redactor(secretsOf(config));
  const log = openLog(folder.log, secrets);

  /** Runs one part of the attempt under its own deadline, with a throw counting as the given fault. */
  async function part<T>(ms: number, fault: Fault, work: (stage: Stage) => Promise<T>): Promise<T | Failure> {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new DOMException('Time ran out.', 'TimeoutError')), ms);
    try {
      return await work({ ...spec, folder, log, signal: AbortSignal.any([stop, deadline.signal]) });
    } catch (error) {
      return failure(stop.aborted ? 'interrupted' : fault, messageOf(error));
    } finally {
      clearTimeout(timer);
    }
  }

  const tree = await part(limits.setupMs, 'setup-failed', setUp);
  const ending: Ending =
    'fault' in tree ? tree : await part(limits.workMs, 'engine-down', (stage) => jobOf(order.role)(stage, tree));
  const report = await conclude(config, order, secrets.value(ending), Math.round(performance.now() - began));
  if (report.type === 'failed') log.note(`${report.fault}: ${report.detail.split('\n', 1)[0]}`);
  return report;
}
