import { type Compilable, type RawBuilder, sql } from 'kysely';

/** SQL compiled once, with the way to draw its parameters from an input. */
export interface Statement<Input, Row = unknown> {
  readonly sql: string;
  readonly bind: (input: Input) => unknown[];
  /** Never set: it carries the type of the rows. */
  readonly row?: Row;
}

/** A placeholder, filled from the input each time the statement runs. */
export type Parameter<Input> = <Value>(read: (input: Input) => Value) => RawBuilder<Value>;

export function statement<Input, Row>(build: (parameter: Parameter<Input>) => Compilable<Row>): Statement<Input, Row> {
  const compiled = build((read) => sql.val({ read }).$castTo()).compile();
  const slots = compiled.parameters as { read(input: Input): unknown }[];
  return { sql: compiled.sql, bind: (input) => slots.map((slot) => slot.read(input)) };
}
