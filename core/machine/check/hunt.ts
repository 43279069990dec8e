// Kills mutants. Exploring every world again for each would take hours, so the check of the real tables notes the
// steps at which a mutant would have behaved otherwise, and the search for a broken rule starts from those.
import { step as stepOf } from '../step.ts';
import { sourcesOf } from '../table.ts';
import { explore } from './explore.ts';
import { mutantsOf, type Mutant } from './mutants.ts';
import type { Step } from './rule.ts';
import { NoSuchMove } from './stage.ts';
import { unmet, type Story } from './story.ts';
import type { Suite } from './suite.ts';
import { NEVER_THROWS } from './turns.ts';
import { machinesOf, withMachine, type World } from './world.ts';

const LEADS_PER_WORLD = 3;
const STATES_PER_LEAD = 300;

export interface Verdict {
  readonly mutant: string;
  /** The rule or the story that it broke, or null if it survived. */
  readonly killer: string | null;
}

interface Quarry {
  readonly mutant: Mutant;
  readonly stories: Set<Story>;
  /** For each world, ways to a step at which it differs. */
  readonly leads: Map<World, (() => string[])[]>;
}

export class Hunt {
  readonly #suite: Suite;
  readonly #quarries: readonly Quarry[];
  readonly #byCell = new Map<string, Quarry[]>();

  constructor(suite: Suite) {
    this.#suite = suite;
    this.#quarries = machinesOf(suite.worlds)
      .flatMap(mutantsOf)
      .map((mutant) => ({ mutant, stories: new Set(), leads: new Map() }));
    for (const quarry of this.#quarries) {
      const { machine, near } = quarry.mutant;
      const cells = near.flatMap((row) =>
        sourcesOf(machine.table, row).map((from) => `${machine.name} ${from} ${row.on}`),
      );
      for (const cell of new Set(cells)) this.#byCell.set(cell, [...(this.#byCell.get(cell) ?? []), quarry]);
    }
  }

  get size(): number {
    return this.#quarries.length;
  }

  sawInStory(story: Story, step: Step): void {
    // A story may name a refusal, which no rule looks at.
    for (const { mutant, stories } of this.#near(step)) if (step.refusal || differs(mutant, step)) stories.add(story);
  }

  sawInWorld(world: World, step: Step, moves: () => string[]): void {
    for (const { mutant, leads } of this.#near(step)) {
      const known = leads.get(world) ?? [];
      if (known.length < LEADS_PER_WORLD && differs(mutant, step)) leads.set(world, [...known, moves]);
    }
  }

  *verdicts(maxStates?: number): Generator<Verdict> {
    for (const quarry of this.#quarries) yield { mutant: quarry.mutant.name, killer: this.#kill(quarry, maxStates) };
  }

  /** The cheapest way comes first. A world in which the mutant never differs cannot kill it. */
  #kill({ mutant, stories, leads }: Quarry, maxStates?: number): string | null {
    const broken = (world: World, from: string[], limit?: number): string | undefined => {
      try {
        const options = { from, maxStates: limit, stopAtFirst: true };
        return explore(withMachine(world, mutant.machine), this.#suite.rules, options).counterexamples[0]?.rule;
      } catch (error) {
        // The mutant left this way at an earlier step, which is a lead of its own.
        // Any other throw is the mutant's doing, since the same rules have run on the real table.
        return error instanceof NoSuchMove ? undefined : NEVER_THROWS;
      }
    };
    for (const story of stories) {
      if (unmet({ ...story, world: withMachine(story.world, mutant.machine) })) return story.name;
    }
    for (const [world, ways] of leads) {
      for (const moves of ways) {
        const rule = broken(world, moves(), STATES_PER_LEAD);
        if (rule) return rule;
      }
    }
    if (Object.hasOwn(this.#suite.equivalents, mutant.name)) return null;
    for (const world of leads.keys()) {
      const rule = broken(world, [], maxStates);
      if (rule) return rule;
    }
    return null;
  }

  #near({ machine, before, event }: Step): readonly Quarry[] {
    return this.#byCell.get(`${machine.name} ${before.state} ${event.type}`) ?? [];
  }
}

function differs(mutant: Mutant, { before, event, after, effects, refusal }: Step): boolean {
  try {
    const outcome = stepOf(mutant.machine, before, event);
    if (!outcome.ok || !mutant.uses(outcome)) return false;
    return refusal !== null || JSON.stringify([outcome.snapshot, outcome.effects]) !== JSON.stringify([after, effects]);
  } catch {
    return true;
  }
}
