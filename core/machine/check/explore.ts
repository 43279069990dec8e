// Walks every reachable state of a world, breadth first, so that the first trace found to a fault is a shortest one.
import { Play } from './play.ts';
import { Rows } from './pool.ts';
import type { Breach, Rule, Step } from './rule.ts';
import { Stage } from './stage.ts';
import type { World } from './world.ts';

export const CAN_END = 'can-always-end';
export const DEFAULT_MAX_STATES = 2_000_000;
const PROGRESS_EVERY = 4_096;

export interface Counterexample extends Breach {
  /** What `replay` needs to show it again. */
  readonly moves: readonly string[];
}

export interface Exploration {
  readonly states: number;
  readonly transitions: number;
  /** Every state within the world's bounds was visited. A search that was cut short proves nothing. */
  readonly complete: boolean;
  /** One for each rule that was broken. */
  readonly counterexamples: readonly Counterexample[];
}

export interface ExploreOptions {
  readonly maxStates?: number;
  readonly stopAtFirst?: boolean;
  /** Moves to make before the search starts. */
  readonly from?: readonly string[];
  progress?(found: number, visited: number): void;
  /** Sees every distinct step at least once. `moves` gives a shortest way to it, and may be kept for later. */
  watch?(step: Step, moves: () => string[]): void;
}

export function explore(world: World, rules: readonly Rule[], options: ExploreOptions = {}): Exploration {
  const { maxStates = DEFAULT_MAX_STATES, stopAtFirst = false, from = [], watch } = options;
  const graph = new Graph();
  const found = new Map<string, Counterexample>();
  const movesTo = (state: number, ...last: string[]): string[] => [...from, ...graph.wayTo(state), ...last];
  const note = (breaches: readonly Breach[], state: number, ...last: string[]): void => {
    for (const breach of breaches) {
      if (!found.has(breach.rule)) found.set(breach.rule, { ...breach, moves: movesTo(state, ...last) });
    }
  };

  let visited = 0;
  const watchFrom = (state: number, step: Step, says: string): void => watch!(step, () => movesTo(state, says));
  const stage = new Stage(world, rules, { watch: watch && ((step, says) => watchFrom(visited, step, says)) });
  const opening = new Play(world, stage);
  for (const says of from) opening.say(says);
  note(opening.breaches, 0);
  const scenes = new Rows(opening.scene.length);
  scenes.add(opening.scene);

  const ends: number[] = [];
  for (; visited < scenes.size && scenes.size <= maxStates && !(stopAtFirst && found.size > 0); visited++) {
    const scene = scenes.get(visited);
    note(stage.breachesAtRest(scene), visited);
    if (stage.hasEnded(scene)) ends.push(visited);
    for (const { says, to, breaches, escapes } of stage.movesFrom(scene)) {
      if (breaches.length > 0) note(breaches, visited, says);
      // What lies beyond the bounds is unknown, so it gets the benefit of the doubt.
      if (escapes) ends.push(visited);
      else graph.link(visited, scenes.add(to), says);
    }
    if (visited % PROGRESS_EVERY === 0) options.progress?.(scenes.size, visited);
  }

  const complete = visited === scenes.size;
  const trapped = complete ? graph.firstCutOffFrom(ends) : -1;
  if (trapped >= 0) note([{ rule: CAN_END, complaint: 'From here, no terminal outcome can be reached.' }], trapped);
  return { states: scenes.size, transitions: graph.edges, complete, counterexamples: [...found.values()] };
}

/** The states found so far, numbered from 0: how each was first reached, and every edge into it. */
class Graph {
  readonly #parent = [-1];
  readonly #words = [''];
  /** The edges into a state are a linked list: the last one found, and for each the one before it. */
  readonly #lastEdge = [-1];
  readonly #earlierEdge: number[] = [];
  readonly #source: number[] = [];

  get edges(): number {
    return this.#source.length;
  }

  link(from: number, to: number, says: string): void {
    if (from === to) return;
    if (to === this.#parent.length) {
      this.#parent.push(from);
      this.#words.push(says);
      this.#lastEdge.push(-1);
    }
    this.#earlierEdge.push(this.#lastEdge[to]!);
    this.#lastEdge[to] = this.#source.push(from) - 1;
  }

  wayTo(state: number): string[] {
    const way: string[] = [];
    for (let at = state; at > 0; at = this.#parent[at]!) way.push(this.#words[at]!);
    return way.reverse();
  }

  /** The first state from which none of these can be reached, or -1. */
  firstCutOffFrom(ends: readonly number[]): number {
    const reaches = new Uint8Array(this.#parent.length);
    const waiting = [...ends];
    for (const end of ends) reaches[end] = 1;
    for (const state of waiting) {
      for (let edge = this.#lastEdge[state]!; edge >= 0; edge = this.#earlierEdge[edge]!) {
        const source = this.#source[edge]!;
        if (reaches[source] === 0) waiting.push(source);
        reaches[source] = 1;
      }
    }
    return reaches.indexOf(0);
  }
}
