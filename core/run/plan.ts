import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import type { Change, Phase } from '../attempt/index.ts';

/** A phase that has passed its gate. */
export interface Checkpoint extends Change {
  /** A digest of the phase as it was worded then. A plan that words it otherwise voids the checkpoint. */
  readonly contract: string;
  readonly at: number;
}

export const contractOf = ({ name, brief, gate }: Phase): string =>
  bytesToHex(sha256(JSON.stringify([name, brief, gate])));

/** Each checkpoint is built on those before it, so the first that a plan voids takes the rest with it. */
export function keptUnder(phases: readonly Phase[], checkpoints: readonly Checkpoint[]): readonly Checkpoint[] {
  const voided = checkpoints.findIndex(
    ({ contract }, index) => !phases[index] || contractOf(phases[index]) !== contract,
  );
  return voided === -1 ? checkpoints : checkpoints.slice(0, voided);
}

/** Why a proposed plan cannot be put to the owner, or null if it can. */
export function flawInProposal(
  proposed: readonly Phase[],
  current: readonly Phase[],
  gates: readonly string[],
): string | null {
  const unknown = proposed.find(({ gate }) => !gates.includes(gate));
  if (unknown) return `it names the gate "${unknown.gate}", which is not configured`;
  return proposed.map(contractOf).join() === current.map(contractOf).join() ? 'it changes nothing' : null;
}
