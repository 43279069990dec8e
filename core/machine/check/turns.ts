// What may happen to one stream, and what comes of it. Every change goes through the real `step`.
import { deadlineOf, step } from '../step.ts';
import { isMessage, type Command, type Effect } from '../values.ts';
import { judge, remember, type Breach, type Rule, type Standing, type Step } from './rule.ts';
import { NOW, rewind, type Happening, type Part, type Proposal, type World } from './world.ts';

export const NEVER_THROWS = 'step-never-throws';

export interface Turn {
  readonly says: string;
  /** The very part that was given, if nothing came of it. */
  readonly part: Part;
  readonly outside?: unknown;
  /** A renumbering that the other streams have still to follow. */
  readonly plan?: unknown;
  readonly step: Step | null;
  /** What the same event would do if it came again at once. */
  readonly echo?: Step;
  readonly breaches: readonly Breach[];
}

const queueOf = (effect: Effect): string => (isMessage(effect) ? `to ${effect.letter.id}` : effect.target);

/** The effects that may be delivered next: the first for each target. */
export const headsOf = ({ outbox }: Part): Effect[] =>
  outbox.filter((effect, index) => index === 0 || queueOf(effect) !== queueOf(outbox[index - 1]!));

export const without = (part: Part, effect: Effect): Part => ({
  ...part,
  outbox: part.outbox.filter((other) => other !== effect),
});

export class Turns {
  readonly #world: World;
  readonly #rules: readonly Rule[];
  /** The same list with all but the rules about repeats silenced, or none. */
  readonly #echoing: readonly Rule[];

  /** The rules are those that each stream has its own memory for. */
  constructor(world: World, rules: readonly Rule[]) {
    this.#world = world;
    this.#rules = rules;
    this.#echoing = rules.some((rule) => rule.repeats)
      ? rules.map((rule) => (rule.repeats ? rule : { name: rule.name }))
      : [];
  }

  standing({ id, snapshot }: Part): Standing {
    const machine = this.#world.streams[id]!;
    return { id, machine, snapshot, at: NOW, policy: this.#world.policy ?? machine.table.policy };
  }

  /** The world's events, and the stream's deadline. */
  ofEvents(part: Part): Turn[] {
    const stream = this.standing(part);
    const turns = (this.#world.events?.(stream) ?? []).flatMap((happening) => this.#withImpostors(part, happening));
    const due = deadlineOf(stream.machine, stream.snapshot);
    if (due === null) return turns;
    const event = { type: due.on, actor: 'clock', at: Math.max(NOW, due.at) };
    return [...turns, this.take(part, { says: 'the deadline falls', event })];
  }

  ofHappenings(part: Part, outside: unknown): Turn[] {
    const happenings = this.#world.happenings?.(this.standing(part), outside) ?? [];
    return happenings.flatMap((happening) => this.#withImpostors(part, happening));
  }

  /** Delivery is at least once: a command may have its effect, and stay in the outbox because the answer was lost. */
  ofCommands(part: Part, outside: unknown): Turn[] {
    const commands = headsOf(part).filter((effect): effect is Command => !isMessage(effect));
    return commands.flatMap((command) =>
      this.#world.answers![command.type]!(command, outside, part.id).flatMap((answer) => {
        const turns = this.#withImpostors(without(part, command), answer);
        if (answer.outside === undefined) return turns;
        return [...turns, this.take(part, { says: `${answer.says}, but the answer is lost`, outside: answer.outside })];
      }),
    );
  }

  take(part: Part, { says, event, outside }: Happening<unknown>): Turn {
    if (event === undefined) return { says, part, outside, step: null, breaches: [] };
    let made: Step;
    try {
      made = this.#step(part, event, false);
    } catch (error) {
      return { says, part, step: null, breaches: [{ rule: NEVER_THROWS, complaint: String(error) }] };
    }
    const breaches = judge(this.#rules, part.memories, made);
    if (made.refusal) return { says, part, outside, step: made, breaches };
    const next = this.#after(part, made);
    let echo: Step | undefined;
    try {
      if (this.#echoing.length > 0) echo = this.#step(next, event, true);
    } catch (error) {
      breaches.push({ rule: NEVER_THROWS, complaint: `Sent again: ${String(error)}` });
    }
    if (echo) breaches.push(...judge(this.#echoing, next.memories, echo));
    return { says, ...this.#normalised(rewind(next, made.event.at), part), outside, step: made, echo, breaches };
  }

  #normalised(raw: Part, before: Part): Pick<Turn, 'part' | 'plan'> {
    const { normalise, renumber } = this.#world;
    const part = normalise?.(raw) ?? raw;
    const plan = renumber?.plan(part);
    const settled = plan === undefined || JSON.stringify(plan) === JSON.stringify(renumber!.plan(before));
    return settled ? { part } : { part: renumber!.apply(part, plan), plan };
  }

  #withImpostors(part: Part, happening: Happening<unknown>): Turn[] {
    const turn = this.take(part, happening);
    if (turn.step?.refusal !== null) return [turn];
    const { says, event } = happening;
    const actors = (this.#world.impostors ?? []).filter((actor) => actor !== event!.actor);
    const forged = actors.map((actor) =>
      this.take(part, { says: `${says}, says ${actor}`, event: { ...event!, actor } }),
    );
    return [turn, ...forged.filter(({ step: made, breaches }) => !made?.refusal || breaches.length > 0)];
  }

  #step(part: Part, proposal: Proposal, repeated: boolean): Step {
    const { id: stream, machine, snapshot: before, at, policy } = this.standing(part);
    const event = { at, policy, ...proposal };
    const outcome = step(machine, before, event);
    return outcome.ok
      ? { stream, machine, event, before, after: outcome.snapshot, effects: outcome.effects, refusal: null, repeated }
      : { stream, machine, event, before, after: before, effects: [], refusal: outcome, repeated };
  }

  #after(part: Part, made: Step): Part {
    const { answers, posts = true } = this.#world;
    const queued = made.effects.filter((effect) => (isMessage(effect) ? posts : answers?.[effect.type]));
    // The sort is stable: it keeps each target's order, and forgets the order among targets.
    const outbox = [...part.outbox, ...queued].sort((a, b) => +(queueOf(a) > queueOf(b)) - +(queueOf(a) < queueOf(b)));
    return { id: part.id, snapshot: made.after, outbox, memories: remember(this.#rules, part.memories, made) };
  }
}
