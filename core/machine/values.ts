// The plain values that go into and come out of a table. All of them survive JSON.

export interface Snapshot<State extends string = string, Context = unknown> {
  readonly state: State;
  readonly context: Context;
}

/** What every event carries. The edge stamps it: the actor comes from a credential, never from a request body. */
export interface Envelope {
  readonly actor: string;
  /** Milliseconds since the epoch. */
  readonly at: number;
  /** The revision that the event found its stream at, where an engine delivered it. */
  readonly revision?: number;
}

/** An event before it is stamped. */
export interface Input {
  readonly type: string;
}

/** An order for something outside. Orders from one stream to one `target` are carried out in sequence. */
export interface Command<Type extends string = string, Data = unknown> {
  readonly type: Type;
  readonly target: string;
  readonly data: Data;
}

/** An event for another stream. Its actor is the name of the table that sent it. */
export interface Letter<Event extends Input = Input> {
  readonly machine: string;
  readonly id: string;
  readonly event: Event;
}

export interface Message<Type extends string = string> {
  readonly type: Type;
  readonly letter: Letter;
}

export type Effect = Command | Message;

export const isMessage = (effect: Effect): effect is Message => 'letter' in effect;

export interface Refusal {
  readonly ok: false;
  /** The name of the guard that failed, or `unknown-event`, `wrong-actor` or `not-now`. */
  readonly refusal: string;
  readonly message: string;
}

export const refuse = (refusal: string, message: string): Refusal => Object.freeze({ ok: false, refusal, message });
