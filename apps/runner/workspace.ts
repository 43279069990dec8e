import { discountSetup, prepareWorkspace } from '../../adapters/git/index.ts';
import type { Change, Order } from '../../core/attempt/index.ts';
import { failure, type Failure } from './ending.ts';
import { cloneFor, describe, type Stage } from './stage.ts';
import { prepareSandbox, runUntrusted } from './untrusted.ts';
import { leadsToDeploy, requireWhole } from './whole.ts';

/** Fills the workspace afresh with what the order asks for, and runs the owner's setup in it. */
export async function furnish(stage: Stage, order: Order): Promise<Change | Failure> {
  const { config, folder, log } = stage;
  const { base, commit } = await prepareWorkspace(cloneFor(stage), folder.workspace, order, config.workspace.copy);
  if (leadsToDeploy(config, order)) await requireWhole(config, cloneFor(stage), commit);
  await prepareSandbox(stage);
  const failed = await runUntrusted(stage, config.workspace.setup);
  if (failed) {
    const fault = failed.outcome.cut === 'interrupted' ? 'interrupted' : 'setup-failed';
    return failure(fault, describe(failed.argv, failed.outcome), log.tail());
  }
  if (config.workspace.setup.length > 0) await discountSetup(cloneFor(stage), folder.workspace);
  return { base, commit };
}
