// Holds one run, simulated or real, to a list of rules.
import {
  blank,
  judge,
  judgeAtRest,
  remember,
  type Breach,
  type Memories,
  type Rule,
  type Standing,
  type Step,
} from './rule.ts';

export interface Audit {
  /** Call it for every step, in the order of commit. */
  step(step: Step): Breach[];
  /** Call it whenever every outbox is empty. */
  atRest(all: readonly Standing[]): Breach[];
}

export function audit(rules: readonly Rule[]): Audit {
  const own = rules.filter((rule) => !rule.shared);
  const shared = rules.filter((rule) => rule.shared);
  const memories = new Map<string, Memories>();
  const memoriesOf = (stream: string): Memories => memories.get(stream) ?? blank(own);
  let common = blank(shared);

  return {
    step(step) {
      const found = judge(own, memoriesOf(step.stream), step);
      if (step.refusal) return found;
      found.push(...judge(shared, common, step));
      memories.set(step.stream, remember(own, memoriesOf(step.stream), step));
      common = remember(shared, common, step);
      return found;
    },
    atRest: (all) =>
      all.flatMap((stream) => [
        ...judgeAtRest(own, memoriesOf(stream.id), stream, all),
        ...judgeAtRest(shared, common, stream, all),
      ]),
  };
}
