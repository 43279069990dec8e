export type { Desk, DeskEvent } from './context.ts';
export { DESK, type Wait } from './protocol.ts';
export { spentOn } from './slots.ts';
export { desk } from './table.ts';
