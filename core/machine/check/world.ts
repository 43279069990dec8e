// A world is some streams of real tables, and everything that may happen to them from outside.
import type { Machine } from '../compile.ts';
import type { Command, Effect, Input, Snapshot } from '../values.ts';
import type { Memories, Rule, Standing } from './rule.ts';

/** Every event happens at this midnight, except a deadline, which may fall at any point and carries its own time. */
export const NOW = 20_000 * 86_400_000;

/** An event as the world proposes it. The explorer adds the time and the policy. */
export type Proposal = Input & { readonly actor: string } & Readonly<Record<string, unknown>>;

export interface Happening<Outside = never> {
  /** Plain words, unlike those of anything else that may happen to the stream at the same point. */
  readonly says: string;
  readonly event?: Proposal;
  /** What it does to the outside, whether or not the event is accepted. */
  readonly outside?: Outside;
}

/** All that the explorer keeps for one stream. */
export interface Part<S extends Snapshot = Snapshot> {
  readonly id: string;
  readonly snapshot: S;
  /** Its letters, and those of its commands that the world answers. */
  readonly outbox: readonly Effect[];
  readonly memories: Memories;
}

/** Every function is pure, and `Outside` is plain JSON. */
export interface World<Outside = unknown> {
  readonly name: string;
  /** What limits the search, in words. */
  readonly bounds: string;
  /** The table of each stream, by id. Each starts at its table's initial snapshot. */
  readonly streams: Readonly<Record<string, Machine>>;
  /** Left out, each table's own. */
  readonly policy?: unknown;
  /** What the outside remembers at the start: a branch, a live system, what is left of a budget. */
  readonly outside?: Outside;
  /** Moves that set the scene, after each of which the letters are delivered. */
  readonly opening?: readonly string[];
  /** What may be sent to a stream whatever the outside is like. Include what ought to be refused. */
  events?(stream: Standing): readonly Happening[];
  /** What reads or changes the outside. */
  happenings?(stream: Standing, outside: Outside): readonly Happening<Outside>[];
  /** Each way in which a command may end, by its type. Any other command is carried out at once, and not answered. */
  readonly answers?: Readonly<
    Record<
      string,
      { answer(command: Command, outside: Outside, stream: string): readonly Happening<Outside>[] }['answer']
    >
  >;
  /** False where letters go to streams outside the world, and so are dropped. */
  readonly posts?: boolean;
  /** Each accepted event is also tried in the name of these actors. */
  readonly impostors?: readonly string[];
  /** While more letters than this are under way, nothing happens but their delivery. The default is 1. */
  readonly lag?: number;
  /** Maps parts that will behave alike to one: it renumbers ids, and forgets what no guard or rule reads. */
  normalise?(part: Part): Part;
  /** For ids that other streams refer to: after a step, one plan is made from its part and applied to every part. */
  readonly renumber?: { plan(part: Part): unknown; apply(part: Part, plan: unknown): Part };
  /** A step that takes a stream out of bounds is judged, but not followed. */
  within?(stream: Standing): boolean;
  /** Whether a stream needs nothing more. By default: its state is terminal, or its table has no such state. */
  ended?(stream: Standing): boolean;
  /** A stream's condition in a word or two, for traces and stories. By default, its state. */
  describe?(stream: Standing): string;
}

/** The same world, with another table in the place of the one that has its name. */
export function withMachine<Outside>(world: World<Outside>, machine: Machine): World<Outside> {
  const streams = Object.entries(world.streams).map(([id, old]) => [id, old.name === machine.name ? machine : old]);
  return { ...world, streams: Object.fromEntries(streams) as World['streams'] };
}

export const machinesOf = (worlds: readonly World[]): Machine[] => [
  ...new Set(worlds.flatMap((world) => Object.values(world.streams))),
];

/** The rules that have something to judge in a world. */
export const rulesIn = (world: World, rules: readonly Rule[]): Rule[] =>
  rules.filter(({ table }) => table === undefined || machinesOf([world]).some(({ name }) => name === table));

/** A copy of a JSON value in which `change` has had its way with every string and number. */
export function mapLeaves<T>(value: T, change: (leaf: string | number, key: string) => unknown, key = ''): T {
  if (typeof value === 'string' || typeof value === 'number') return change(value, key) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapLeaves(item, change, key)) as T;
  const copy = { ...value };
  for (const name in copy) copy[name] = mapLeaves(copy[name], change, name);
  return copy;
}

const DECADE = 10 * 365 * 86_400_000;

/** Turns the clock back from `at` to `NOW`. A number within ten years after `NOW` is taken for a time. */
export function rewind<T>(value: T, at: number): T {
  const isTime = (leaf: unknown): leaf is number => typeof leaf === 'number' && leaf > NOW && leaf < NOW + DECADE;
  return at === NOW ? value : mapLeaves(value, (leaf) => (isTime(leaf) ? Math.max(NOW, leaf - (at - NOW)) : leaf));
}
