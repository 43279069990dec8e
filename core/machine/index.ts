export type { Machine } from './compile.ts';
export { defineMachine } from './define.ts';
export { parseEvent, type Parsed, type Unstamped } from './parse.ts';
export { actions, deadlineOf, step, type Outcome, type Transition } from './step.ts';
export * from './table.ts';
export type * from './typed.ts';
export * from './values.ts';
