// A rule is a small fold over the trace of steps. It never calls a table's guards, so it is a second opinion on them.
import type { Machine } from '../compile.ts';
import type { AnyEvent } from '../table.ts';
import type { Effect, Refusal, Snapshot } from '../values.ts';

/** One event that reached one stream. If it was refused, `after` is `before` and there are no effects. */
export interface Step<S extends Snapshot = Snapshot, Event extends AnyEvent = AnyEvent> {
  readonly stream: string;
  readonly machine: Machine;
  readonly event: Event;
  readonly before: S;
  readonly after: S;
  readonly effects: readonly Effect[];
  readonly refusal: Refusal | null;
  /** The stream has accepted this very event before. */
  readonly repeated: boolean;
}

/** A stream as it stands, with the time and policy that an event sent to it now would carry. */
export interface Standing<S extends Snapshot = Snapshot> {
  readonly id: string;
  readonly machine: Machine;
  readonly snapshot: S;
  readonly at: number;
  readonly policy: unknown;
}

/** A sentence that says what is wrong. Anything falsy means that nothing is, so `wrong && 'sentence'` reads well. */
export type Complaint = string | false | null | undefined;

/**
 * Every function is pure, and the memory is plain JSON: it is part of the explored state, so keep it small.
 * Rules that share a name are clauses of one rule.
 */
export interface Rule<Memory = unknown, S extends Snapshot = Snapshot, Event extends AnyEvent = AnyEvent> {
  readonly name: string;
  /** The name of the table whose steps it sees. Left out, it sees every table's. */
  readonly table?: string;
  /** One memory for all streams, where otherwise each has its own. A shared rule sees accepted steps only. */
  readonly shared?: true;
  /** The explorer also shows it what each accepted event would do if it came again at once, as a repeated step. */
  readonly repeats?: true;
  readonly memory?: Memory;
  /** Judges a step, accepted or refused, by what was remembered before it. */
  always?(step: Step<S, Event>, memory: Memory): Complaint;
  /** Folds in an accepted step. */
  remember?(memory: Memory, step: Step<S, Event>): Memory;
  /** Judges a stream once every outbox is empty, which is when one stream must reflect another. */
  atRest?(stream: Standing<S>, all: readonly Standing[], memory: Memory): Complaint;
}

export interface Breach {
  readonly rule: string;
  readonly complaint: string;
}

/** Gives a rule the types of one table, and shows it that table's steps only. */
export function ruleFor<State extends string, Context, Event extends AnyEvent, Memory = undefined>(
  machine: Machine<State, Context, Event>,
  rule: Rule<Memory, Snapshot<NoInfer<State>, NoInfer<Context>>, NoInfer<Event>>,
): Rule {
  return { ...rule, table: machine.name } as unknown as Rule;
}

/** The memories of a list of rules, in the same order. */
export type Memories = readonly unknown[];

const sees = ({ table }: Rule, { name }: Machine): boolean => table === undefined || table === name;

export const blank = (rules: readonly Rule[]): Memories => rules.map((rule) => rule.memory);

export function judge(rules: readonly Rule[], memories: Memories, step: Step): Breach[] {
  return breaches(rules, step.machine, (rule, index) => rule.always?.(step, memories[index]));
}

export function judgeAtRest(
  rules: readonly Rule[],
  memories: Memories,
  stream: Standing,
  all: readonly Standing[],
): Breach[] {
  return breaches(rules, stream.machine, (rule, index) => rule.atRest?.(stream, all, memories[index]));
}

export function remember(rules: readonly Rule[], memories: Memories, step: Step): Memories {
  return rules.map((rule, index) => {
    try {
      return rule.remember && sees(rule, step.machine) ? rule.remember(memories[index], step) : memories[index];
    } catch (error) {
      throw faultOf(rule, error);
    }
  });
}

const faultOf = ({ name }: Rule, cause: unknown): Error =>
  new Error(`The rule "${name}" is itself at fault. ${String(cause)}`, { cause });

function breaches(rules: readonly Rule[], machine: Machine, ask: (rule: Rule, index: number) => Complaint): Breach[] {
  const found: Breach[] = [];
  rules.forEach((rule, index) => {
    try {
      const complaint = sees(rule, machine) && ask(rule, index);
      if (!complaint) return;
      // A predicate's `true` would otherwise be read the wrong way round.
      if (typeof complaint !== 'string')
        throw new TypeError('Give a sentence if something is wrong, and false if not.');
      found.push({ rule: rule.name, complaint });
    } catch (error) {
      throw faultOf(rule, error);
    }
  });
  return found;
}
