// One run through a world, move by move.
import type { Breach, Rule, Step } from './rule.ts';
import { NoSuchMove, Stage, type Move, type Scene } from './stage.ts';
import type { World } from './world.ts';

/** A move that was made, and how it left its stream. */
export interface Played {
  readonly says: string;
  readonly step: Step | null;
  readonly leaves: string;
}

/** Far more than any one move sets off, unless two streams answer each other for ever. */
const MOST_LETTERS = 1_000;

export class Play {
  scene: Scene;
  readonly trail: Played[] = [];
  readonly breaches: Breach[] = [];
  readonly #world: World;
  readonly #stage: Stage;

  /** Starts where the world's opening ends. */
  constructor(world: World, stage: Stage) {
    this.#world = world;
    this.#stage = stage;
    this.scene = stage.start;
    this.breaches.push(...stage.breachesAtRest(this.scene));
    for (const says of world.opening ?? []) this.say(says).settle();
  }

  get moves(): Move[] {
    return this.#stage.movesFrom(this.scene);
  }

  make({ says, to, step, breaches }: Move): this {
    this.scene = to;
    this.trail.push({ says, step, leaves: this.describe(streamOf(says)) });
    this.breaches.push(...breaches, ...this.#stage.breachesAtRest(to));
    return this;
  }

  say(says: string): this {
    const { moves } = this;
    const move = moves.find((candidate) => candidate.says === says);
    if (move) return this.make(move);
    const possible = moves.filter(({ step }) => !step?.refusal).map((other) => `\n  ${other.says}`);
    throw new NoSuchMove(`"${says}" cannot happen here. These can:${possible.join('')}`);
  }

  /** Delivers letters until none is left. */
  settle(): this {
    for (let delivered = 0; delivered < MOST_LETTERS; delivered++) {
      const move = this.moves.find(({ delivers }) => delivers);
      if (!move) return this;
      this.make(move);
    }
    throw new NoSuchMove(`Letters are still under way after ${MOST_LETTERS} deliveries.`);
  }

  describe(id: string): string {
    const stream = this.#stage.streamsIn(this.scene).find((candidate) => candidate.id === id);
    if (!stream) throw new NoSuchMove(`The world "${this.#world.name}" has no stream "${id}".`);
    return this.#world.describe?.(stream) ?? stream.snapshot.state;
  }
}

/** Every move's words start with the id of its stream. */
export const streamOf = (says: string): string => says.slice(0, says.indexOf(': '));

/** Makes exactly these moves, such as those of a counterexample. */
export function replay(world: World, rules: readonly Rule[], moves: readonly string[]): Play {
  const play = new Play(world, new Stage(world, rules, { idle: true }));
  for (const says of moves) play.say(says);
  return play;
}
