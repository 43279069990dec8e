// A world in motion. The explorer, the stories and the random walks all take their moves from here.
//
// A stream meets the same event in a great many states of the world, so what comes of it is worked out only once.
import { isTerminal } from '../table.ts';
import { isMessage, type Message } from '../values.ts';
import { memo, Pool } from './pool.ts';
import { blank, judge, judgeAtRest, remember } from './rule.ts';
import type { Breach, Memories, Rule, Standing, Step } from './rule.ts';
import { headsOf, Turns, without, type Turn } from './turns.ts';
import { rulesIn, type Part, type World } from './world.ts';

/** A state of the world: the number of each stream's part, then of the outside, then of the shared memories. */
export type Scene = readonly number[];

export interface Move {
  readonly says: string;
  readonly to: Scene;
  readonly step: Step | null;
  readonly breaches: readonly Breach[];
  /** It delivers a letter. */
  readonly delivers: boolean;
  /** It takes its stream out of the world's bounds. */
  readonly escapes: boolean;
}

/** The world does not have what was asked of it at this point. */
export class NoSuchMove extends Error {
  override readonly name = 'NoSuchMove';
}

/** A turn, with its values numbered. */
interface Change {
  readonly number: number;
  readonly says: string;
  readonly part: number;
  readonly outside: number | null;
  readonly plan: number | null;
  readonly step: Step | null;
  readonly breaches: readonly Breach[];
}

/** What is asked of a part in every scene that has it. */
interface Summary {
  readonly stream: Standing;
  readonly letters: number;
  readonly commands: number;
  readonly ended: boolean;
  readonly within: boolean;
  /** The letters that may go next, each with the part that is left once it has gone. */
  readonly post: readonly { readonly letter: number; readonly to: number; readonly rest: number }[];
  events?: readonly Change[];
}

export interface StageOptions {
  /** Lists the moves that change nothing, too. */
  readonly idle?: boolean;
  /** Sees each step as it is first worked out, with the words of its move. */
  watch?(step: Step, says: string): void;
}

export class Stage {
  readonly start: Scene;
  readonly #world: World;
  readonly #options: StageOptions;
  readonly #ids: readonly string[];
  readonly #own: readonly Rule[];
  readonly #shared: readonly Rule[];
  readonly #judgesAtRest: boolean;
  readonly #turns: Turns;
  readonly #parts = new Pool<Part>();
  readonly #outsides = new Pool<unknown>();
  readonly #memories = new Pool<Memories>();
  readonly #letters = new Pool<{ from: string; message: Message }>();
  readonly #plans = new Pool<unknown>();
  readonly #summaries: Summary[] = [];
  readonly #changes: Change[] = [];

  constructor(world: World, rules: readonly Rule[], options: StageOptions = {}) {
    this.#world = world;
    this.#options = options;
    this.#ids = Object.keys(world.streams);
    this.#own = rulesIn(world, rules).filter((rule) => !rule.shared);
    this.#shared = rulesIn(world, rules).filter((rule) => rule.shared);
    this.#judgesAtRest = rules.some((rule) => rule.atRest);
    this.#turns = new Turns(world, this.#own);
    const parts = Object.entries(world.streams).map(([id, { initial }]) =>
      this.#parts.add({ id, snapshot: initial, outbox: [], memories: blank(this.#own) }),
    );
    this.start = [...parts, this.#outsides.add(world.outside), this.#memories.add(blank(this.#shared))];
  }

  movesFrom(scene: Scene): Move[] {
    const moves: Move[] = [];
    const count = this.#ids.length;
    let letters = 0;
    // A stream's command may be overtaken by its next. More would let the outbox grow without end.
    let backlog = false;
    for (let index = 0; index < count; index++) {
      const summary = this.#summary(scene[index]!);
      letters += summary.letters;
      backlog ||= summary.commands > 1;
    }
    for (let index = 0; index < count; index++) {
      const part = scene[index]!;
      const summary = this.#summary(part);
      for (const { letter, to, rest } of summary.post) {
        const sent = scene.with(index, rest);
        moves.push(this.#move(sent, to, this.#delivery(letter, sent[to]!), true));
      }
      if (letters > (this.#world.lag ?? 1)) continue;
      if (summary.commands > (backlog ? 1 : 0)) this.#offer(moves, scene, index, this.#answers(scene[count]!, part));
      if (backlog) continue;
      summary.events ??= this.#numbered(part, this.#turns.ofEvents(this.#parts.get(part)));
      this.#offer(moves, scene, index, summary.events);
      if (this.#world.happenings) this.#offer(moves, scene, index, this.#happenings(scene[count]!, part));
    }
    return moves;
  }

  streamsIn(scene: Scene): Standing[] {
    return this.#ids.map((_, index) => this.#summary(scene[index]!).stream);
  }

  hasEnded(scene: Scene): boolean {
    return this.#ids.every((_, index) => this.#summary(scene[index]!).ended);
  }

  /** Nothing, unless every outbox is empty. */
  breachesAtRest(scene: Scene): Breach[] {
    if (!this.#judgesAtRest || !this.#isAtRest(scene)) return [];
    const all = this.streamsIn(scene);
    const common = this.#memories.get(scene.at(-1)!);
    return all.flatMap((stream, index) => [
      ...judgeAtRest(this.#own, this.#parts.get(scene[index]!).memories, stream, all),
      ...judgeAtRest(this.#shared, common, stream, all),
    ]);
  }

  #offer(moves: Move[], scene: Scene, index: number, changes: readonly Change[]): void {
    for (const change of changes) moves.push(this.#move(scene, index, change, false));
  }

  #move(scene: Scene, index: number, change: Change, delivers: boolean): Move {
    const { says, step } = change;
    const count = this.#ids.length;
    const to = scene.slice();
    to[index] = change.part;
    if (change.plan !== null) {
      for (let other = 0; other < count; other++)
        if (other !== index) to[other] = this.#renumbered(change.plan, to[other]!);
    }
    to[count] = change.outside ?? scene[count]!;
    let { breaches } = change;
    if (this.#shared.length > 0 && step?.refusal === null) {
      const folded = this.#fold(scene[count + 1]!, change.number);
      to[count + 1] = folded.memories;
      if (folded.breaches.length > 0) breaches = [...breaches, ...folded.breaches];
    }
    return { says, to, step, breaches, delivers, escapes: !this.#summary(change.part).within };
  }

  readonly #fold = memo((memories, change) => {
    const before = this.#memories.get(memories);
    const step = this.#changes[change]!.step!;
    const after = remember(this.#shared, before, step);
    const same = after.every((memory, index) => memory === before[index]);
    return { memories: same ? memories : this.#memories.add(after), breaches: judge(this.#shared, before, step) };
  });

  readonly #renumbered = memo((plan, part) =>
    this.#parts.add(this.#world.renumber!.apply(this.#parts.get(part), this.#plans.get(plan))),
  );

  readonly #happenings = memo((outside, part) =>
    this.#numbered(part, this.#turns.ofHappenings(this.#parts.get(part), this.#outsides.get(outside))),
  );

  readonly #answers = memo((outside, part) =>
    this.#numbered(part, this.#turns.ofCommands(this.#parts.get(part), this.#outsides.get(outside))),
  );

  readonly #delivery = memo((letter, part) => {
    const { from, message } = this.#letters.get(letter);
    const { id, machine } = message.letter;
    if (this.#world.streams[id]?.name !== machine) {
      throw new NoSuchMove(
        `A letter is sent to the ${machine} "${id}". Add it to the streams of "${this.#world.name}".`,
      );
    }
    const event = { ...message.letter.event, actor: this.#world.streams[from]!.name };
    const turn = this.#turns.take(this.#parts.get(part), { says: `${event.type} arrives from ${from}`, event });
    return this.#number(part, turn);
  });

  #numbered(part: number, turns: readonly Turn[]): Change[] {
    const given = this.#parts.get(part);
    return turns.flatMap((turn) => {
      const idle = turn.part === given && turn.outside === undefined && turn.breaches.length === 0;
      if (!idle || this.#options.idle) return [this.#number(part, turn)];
      if (turn.step) this.#options.watch?.(turn.step, `${given.id}: ${turn.says}`);
      return [];
    });
  }

  #number(part: number, turn: Turn): Change {
    const change = {
      number: this.#changes.length,
      says: `${turn.part.id}: ${turn.says}`,
      part: turn.part === this.#parts.get(part) ? part : this.#parts.add(turn.part),
      outside: turn.outside === undefined ? null : this.#outsides.add(turn.outside),
      plan: turn.plan === undefined ? null : this.#plans.add(turn.plan),
      step: turn.step,
      breaches: turn.breaches,
    };
    for (const step of [turn.step, turn.echo]) if (step) this.#options.watch?.(step, change.says);
    this.#changes.push(change);
    return change;
  }

  #isAtRest(scene: Scene): boolean {
    return this.#ids.every((_, index) => this.#parts.get(scene[index]!).outbox.length === 0);
  }

  #summary(number: number): Summary {
    return (this.#summaries[number] ??= this.#summarise(this.#parts.get(number)));
  }

  #summarise(part: Part): Summary {
    const stream = this.#turns.standing(part);
    const letters = part.outbox.filter(isMessage).length;
    return {
      stream,
      letters,
      commands: part.outbox.length - letters,
      ended: (this.#world.ended ?? hasEnded)(stream),
      within: this.#world.within?.(stream) ?? true,
      post: headsOf(part)
        .filter(isMessage)
        .map((message) => ({
          letter: this.#letters.add({ from: part.id, message }),
          to: this.#ids.indexOf(message.letter.id),
          rest: this.#parts.add(without(part, message)),
        })),
    };
  }
}

export function hasEnded({ machine: { table }, snapshot }: Standing): boolean {
  return isTerminal(table.states[snapshot.state]!) || !Object.values(table.states).some(isTerminal);
}
