// The whole check of a suite: its stories, each of its worlds, and on request its mutants.
import { step as stepOf } from '../step.ts';
import type { Row } from '../table.ts';
import { describeRow } from '../validate.ts';
import { CAN_END, explore, type Counterexample } from './explore.ts';
import { Hunt } from './hunt.ts';
import { replay } from './play.ts';
import type { Step } from './rule.ts';
import { unmet } from './story.ts';
import type { Suite } from './suite.ts';
import { NEVER_THROWS } from './turns.ts';
import { machinesOf, rulesIn, type World } from './world.ts';

export interface CheckOptions {
  readonly mutants?: boolean;
  /** For each world. */
  readonly maxStates?: number;
  progress?(sentence: string): void;
}

export interface Failure extends Counterexample {
  readonly world: string;
  /** The world's opening and then the moves, each with what came of it. */
  readonly trace: readonly string[];
}

export interface MutantReport {
  readonly total: number;
  readonly killed: number;
  readonly survivors: readonly string[];
  /** Survivors that the suite gives a reason for. They are not counted in `total`. */
  readonly equivalent: readonly { readonly name: string; readonly reason: string }[];
  /** Listed as equivalent, but killed or no mutant at all. */
  readonly wronglyListed: readonly string[];
}

export interface Report {
  readonly passed: boolean;
  readonly states: number;
  readonly complete: boolean;
  /** `holds` is null where a search that was cut short found nothing against the rule. */
  readonly rules: readonly { readonly name: string; readonly holds: boolean | null }[];
  readonly worlds: readonly { name: string; bounds: string; states: number; transitions: number; complete: boolean }[];
  readonly failures: readonly Failure[];
  readonly stories: { readonly total: number; readonly unmet: readonly { name: string; complaint: string }[] };
  /** The rows that nothing took. No rule has been checked on them. */
  readonly untaken: readonly string[];
  /** Left out where the check failed without them, since a broken rule would kill any mutant. */
  readonly mutants?: MutantReport;
}

export function check(suite: Suite, options: CheckOptions = {}): Report {
  const hunt = options.mutants ? new Hunt(suite) : undefined;
  const unmetStories = suite.stories.flatMap((story) => {
    const complaint = unmet(story, ({ step }) => step && hunt?.sawInStory(story, step));
    return complaint ? [{ name: story.name, complaint }] : [];
  });

  const taken = new Set<Row>();
  const failures: Failure[] = [];
  const worlds = suite.worlds.map((world) => {
    const { name, bounds } = world;
    const { counterexamples, ...size } = explore(world, suite.rules, {
      maxStates: options.maxStates,
      progress: (found, visited) => options.progress?.(`${name}: ${visited} of ${found} states`),
      watch(step, moves) {
        if (!step.refusal && !step.repeated) taken.add(rowOf(step));
        hunt?.sawInWorld(world, step, moves);
      },
    });
    failures.push(...counterexamples.map((counterexample) => explained(suite, world, counterexample)));
    return { name, bounds, ...size };
  });

  const complete = worlds.every((world) => world.complete);
  const sound = complete && failures.length === 0 && unmetStories.length === 0;
  const mutants = hunt && sound ? mutantReport(suite, hunt, options) : undefined;
  return {
    passed: sound && !mutants?.survivors.length && !mutants?.wronglyListed.length,
    states: worlds.reduce((sum, world) => sum + world.states, 0),
    complete,
    rules: ruleNames(suite).map((name) => ({
      name,
      holds: failures.some(({ rule }) => rule === name) ? false : complete || null,
    })),
    worlds,
    failures,
    stories: { total: suite.stories.length, unmet: unmetStories },
    untaken: machinesOf(suite.worlds).flatMap(({ name, table }) =>
      table.rows.filter((row) => !taken.has(row)).map((row) => `${name}: ${describeRow(row)}`),
    ),
    mutants,
  };
}

const rowOf = ({ machine, before, event }: Step): Row => (stepOf(machine, before, event) as { row: Row }).row;

function ruleNames({ worlds, rules }: Suite): string[] {
  const unused = rules.find((rule) => !worlds.some((world) => rulesIn(world, [rule]).length > 0));
  if (unused) throw new Error(`The rule "${unused.name}" is for the table "${unused.table}", which is in no world.`);
  return [...new Set([...rules.map(({ name }) => name), CAN_END, NEVER_THROWS])];
}

function explained({ rules }: Suite, world: World, counterexample: Counterexample): Failure {
  const trace = replay(world, rules, counterexample.moves).trail.map(({ says, step, leaves }) => {
    if (step === null) return says;
    const effects = step.effects.map(({ type }) => ` +${type}`).join('');
    return `${says} => ${step.refusal ? `refused ${step.refusal.refusal}` : leaves}${effects}`;
  });
  return { world: world.name, ...counterexample, trace };
}

function mutantReport({ equivalents }: Suite, hunt: Hunt, { maxStates, progress }: CheckOptions): MutantReport {
  const alive: string[] = [];
  let killed = 0;
  for (const { mutant, killer } of hunt.verdicts(maxStates)) {
    if (killer === null) alive.push(mutant);
    else killed++;
    progress?.(`mutants: ${killed + alive.length} of ${hunt.size}`);
  }
  const survivors = alive.filter((name) => !Object.hasOwn(equivalents, name));
  const listed = Object.entries(equivalents).map(([name, reason]) => ({ name, reason }));
  return {
    total: killed + survivors.length,
    killed,
    survivors,
    equivalent: listed.filter(({ name }) => alive.includes(name)),
    wronglyListed: listed.map(({ name }) => name).filter((name) => !alive.includes(name)),
  };
}
