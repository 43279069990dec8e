// The only code that changes a state. It is pure: the same machine, snapshot and event always give the same answer.
import { withLetters, type Cell, type Check, type Machine, type Move, type Place } from './compile.ts';
import { isTerminal, type AnyEvent, type Row } from './table.ts';
import { refuse, type Effect, type Envelope, type Refusal, type Snapshot } from './values.ts';

export interface Transition<State extends string = string, Context = unknown> {
  readonly ok: true;
  readonly snapshot: Snapshot<State, Context>;
  /** The row's, then what is given back, then the new state's, then `tell`. Store the snapshot before acting on any. */
  readonly effects: readonly Effect[];
  readonly row: Row;
}

export type Outcome<State extends string = string, Context = unknown> = Transition<State, Context> | Refusal;

type StampOf<Event extends AnyEvent> = Pick<Event, keyof Event & ('actor' | 'at' | 'policy')>;

/**
 * Applies the first row that matches, or refuses by name: `unknown-event`, else `wrong-actor`, else `not-now` where
 * the state has no row for the event, else the guard that stopped the row which came closest.
 */
export function step<State extends string, Context, Event extends AnyEvent>(
  machine: Machine<State, Context, Event>,
  snapshot: Snapshot<NoInfer<State>, NoInfer<Context>>,
  event: NoInfer<Event>,
): Outcome<State, Context> {
  const cell = cellOf(machine.places[snapshot.state], event.type);
  if (cell === undefined) return unknown(machine, snapshot.state, event.type);
  if (!permits(cell, event.actor)) return cell.wrongActor;

  let closest: Check | null = null;
  for (let { move } = cell; move !== null; move = move.otherwise) {
    const failed = firstToFail(move.check, snapshot.context, event);
    if (failed === null) return take(move, snapshot, event) as Transition<State, Context>;
    if (closest === null || failed.depth > closest.depth) closest = failed;
  }
  return closest?.refusal ?? cell.notNow;
}

/** The actions that `step` would accept from this actor, given valid input. It asks the same rows and guards. */
export function actions<State extends string, Context, Event extends AnyEvent>(
  machine: Machine<State, Context, Event>,
  { state, context }: Snapshot<NoInfer<State>, NoInfer<Context>>,
  stamp: NoInfer<StampOf<Event>>,
): Event['type'][] {
  const { actor, at, policy } = stamp as Envelope & { policy?: unknown };
  const offered: string[] = [];
  for (const cell of machine.places[state]?.actions ?? []) {
    const event = { type: cell.type, actor, at, policy };
    if (permits(cell, actor) && couldMove(cell, context, event)) offered.push(cell.type);
  }
  return offered;
}

/** When the snapshot's deadline falls and which event it sends, or null if it has none. */
export function deadlineOf(machine: Machine, { state, context }: Snapshot): { at: number; on: string } | null {
  const spec = machine.table.states[state];
  if (spec === undefined || isTerminal(spec) || spec.deadline === undefined) return null;
  const at = spec.deadline.at(context);
  return at === null ? null : { at, on: spec.deadline.on };
}

/** Most states have rows for only a few events, and a glance at those is quicker than a look-up. */
function cellOf(place: Place | undefined, type: string): Cell | undefined {
  if (place === undefined) return undefined;
  const { live } = place;
  if (live.length <= 8)
    for (let index = 0; index < live.length; index++) if (live[index]!.type === type) return live[index];
  return place.cells[type];
}

const none: readonly Effect[] = Object.freeze([]);

function take(move: Move, from: Snapshot, event: AnyEvent): Transition {
  const before = from.context;
  const context = move.update === null ? before : move.update(before, event);
  const effects = move.emit === null ? none : move.emit(none, context, event, before);
  return move.settles
    ? settle(move, from, event, context, effects)
    : { ok: true, snapshot: { state: move.to, context }, effects, row: move.row };
}

/** What follows from where the row leads: giving back, entering, telling. */
function settle(move: Move, from: Snapshot, event: AnyEvent, context: unknown, effects: readonly Effect[]): Transition {
  const { entry, tell } = move;
  for (const { resource, emit } of move.releases) {
    if (!resource.held(context)) continue;
    effects = emit(effects, context, event, from.context);
    context = resource.free(context);
  }
  if (entry !== null && firstToFail(entry.check, context, event) === null) {
    if (entry.update !== null) context = entry.update(context, event);
    if (entry.emit !== null) effects = entry.emit(effects, context, event, from.context);
  }
  const snapshot = { state: move.to, context };
  return {
    ok: true,
    snapshot,
    effects: tell ? withLetters(effects, 'tell', tell(from, snapshot)) : effects,
    row: move.row,
  };
}

function firstToFail(check: Check | null, context: unknown, event: AnyEvent): Check | null {
  while (check !== null && check.test(context, event)) check = check.next;
  return check;
}

function couldMove(cell: Cell, context: unknown, event: AnyEvent): boolean {
  for (let { move } = cell; move !== null; move = move.otherwise) {
    let { check } = move;
    while (check !== null && (check.readsInput || check.test(context, event))) check = check.next;
    if (check === null) return true;
  }
  return false;
}

const permits = ({ by }: Cell, actor: string): boolean => by[0] === actor || by.includes(actor);

function unknown({ name, places }: Machine, state: string, type: string): Refusal {
  return state in places
    ? refuse('unknown-event', `The table "${name}" has no event "${type}".`)
    : refuse('unknown-state', `The table "${name}" has no state "${state}".`);
}
