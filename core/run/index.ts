export type { Run } from './context.ts';
export type { RunEvent, RunInput, RunReport } from './events.ts';
export { run, type RunState } from './table.ts';
export { listRun, viewRun, type RunSnapshot } from './view.ts';
export { OWN_HARNESS } from './harness.ts';
