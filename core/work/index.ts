export type { Work } from './context.ts';
export type { WorkEvent, WorkEventType, WorkInput, WorkReport } from './events.ts';
export { BRIEF_GAP, filingOf, priorities, type Filing, type Gap } from './filing.ts';
export { wantsAttention, type WorkSnapshot } from './needs.ts';
export type { WorkState } from './states.ts';
export { work } from './table.ts';
export { incidentLine, launchOf, listWork, unlandedWork, viewWork, type Launch } from './view.ts';
export { reasonLabels, reasons, waysOut, type Reason } from './ways-out.ts';
