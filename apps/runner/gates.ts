// A gate is the owner's argv and its machinery: the protected paths, which only a repair that has landed can change.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../adapters/agents/answer.ts';
import type { Gate } from '../../adapters/config/index.ts';
import { changedWithin, fetchTip, filesAt, graft, listPart } from '../../adapters/git/index.ts';
import type { Change, Report } from '../../core/attempt/index.ts';
import { failure, type Ending, type Failure } from './ending.ts';
import { jot, readJson } from './files.ts';
import { catchUp } from './install.ts';
import { gateOf } from './spec.ts';
import { cloneFor, describe, type Stage } from './stage.ts';
import { runUntrusted } from './untrusted.ts';
import { furnish } from './workspace.ts';

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

export const versionOf = async (stage: Stage, gate: Gate, commit: string): Promise<string> =>
  sha256(JSON.stringify([gate.id, gate.argv, await listPart(cloneFor(stage), commit, gate.protected)]));

const furnishWith = (stage: Stage, base: string, commit: string): Promise<Change | Failure> =>
  furnish(stage, { ...stage.order, change: { base, commit } });

/** The run's tree, with the machinery as it stands at the tip. That goes in ahead of setup, which may read it. */
export async function furnishForGate(stage: Stage): Promise<Change | Failure> {
  const behind = await catchUp(stage);
  if (behind) return behind;
  const [gate, change] = [gateOf(stage.config, stage.order), stage.order.change!];
  const tip = await fetchTip(cloneFor(stage));
  jot(stage.folder.version, await versionOf(stage, gate, tip));
  const tree = await furnishWith(stage, change.base, await graft(cloneFor(stage), change.commit, tip, gate.protected));
  return 'fault' in tree ? tree : change;
}

const complaint = z.object({
  failure: z.enum(['gate-defective', 'contract-defect']),
  summary: z.string().catch(''),
});

/** Clock times, durations, addresses and scratch folders. Counts stay: fewer failures is progress. */
const passing =
  /\d\d:\d\d:\d\d(?:[.,]\d+)?|\d{4}-\d\d-\d\d|\b\d+(?:\.\d+)? ?(?:[mµun]?s|sec(?:ond)?s?)\b|duration_ms:? [\d.]+|0x[\da-f]{6,}|\/tmp\/[^\s/]+/gi;

export const signatureOf = (output: string, attempt: string): string =>
  sha256(output.replaceAll(attempt, '').replaceAll(passing, ''));

export async function judge(stage: Stage): Promise<Ending> {
  const { config, order, folder, log } = stage;
  const failed = await runUntrusted(stage, [gateOf(config, order).argv]);
  const output = log.tail();
  const ending = (outcome: Report<'gated'>['result']['outcome'], summary: string): Ending => ({
    ok: true,
    result: {
      outcome,
      summary: summary.slice(0, 16_000),
      output,
      version: readJson<string>(folder.version),
      signature: signatureOf(`${summary}\n${output}`, order.attempt),
    },
  });
  if (failed === null) return ending('passed', '');

  const { argv, outcome } = failed;
  if (outcome.cut) return failure(outcome.cut, describe(argv, outcome), output);
  const said = complaint.safeParse(parseJson(outcome.lastLine)).data;
  return ending(said?.failure ?? 'target-defect', said?.summary || describe(argv, outcome));
}

/** The files of the repository that the canary's own argv names, other than those it shares with the gate's. */
async function canaryFiles(stage: Stage, { argv, canary = [] }: Gate, base: string): Promise<string[]> {
  const named = (words: readonly string[]): Set<string> => new Set(words.map((word) => posix.normalize(word)));
  const [own, shared] = [named(canary), named(argv)];
  return (await filesAt(cloneFor(stage), base)).filter((file) => own.has(file) && !shared.has(file));
}

/**
 * Lays out a repair for its canary, or says which of the canary's files it changed. The workspace is made anew, since
 * the checks ran the repair's code in it, and of the repair it holds only the machinery: all that a run will get.
 */
export async function furnishForCanary(
  stage: Stage,
  gate: Gate,
  { base, commit }: Change,
): Promise<Change | Failure | { altered: string[] }> {
  const clone = cloneFor(stage);
  const altered = await changedWithin(clone, base, commit, await canaryFiles(stage, gate, base));
  if (altered.length > 0) return { altered };
  // A gate that protects nothing has no machinery to tell apart from the rest.
  const repaired = gate.protected.length > 0 ? await graft(clone, base, commit, gate.protected) : commit;
  return furnishWith(stage, base, repaired);
}
