// What a counterexample that was pasted as a test calls.
import { CAN_END, explore } from './explore.ts';
import { replay } from './play.ts';
import { suiteOf, type Exports } from './suite.ts';
import { NEVER_THROWS } from './turns.ts';

export interface Retracing {
  readonly world: string;
  readonly rule: string;
  readonly moves: readonly string[];
}

/** The rule's complaints about these moves. It follows them as far as it can: a mended table may turn off early. */
export function retrace(exports: Exports, { world: name, rule, moves }: Retracing): string[] {
  const { worlds, rules } = suiteOf(exports);
  const world = worlds.find((candidate) => candidate.name === name);
  if (!world) throw new Error(`There is no world "${name}".`);
  if (![CAN_END, NEVER_THROWS, ...rules.map((known) => known.name)].includes(rule)) {
    throw new Error(`There is no rule "${rule}".`);
  }

  const play = replay(world, rules, moves.slice(0, 1));
  let made = Math.min(1, moves.length);
  while (made < moves.length && play.moves.some(({ says }) => says === moves[made])) play.say(moves[made++]!);
  const found = rule === CAN_END ? explore(world, [], { from: moves.slice(0, made) }).counterexamples : play.breaches;
  return found.filter((breach) => breach.rule === rule).map(({ complaint }) => complaint);
}
