export { alertsAmong, incidentsOpenedBy, type Signal, type SignalEvent } from './context.ts';
export { findingsOf, unownedAt, type Finding, type IncidentLine } from './findings.ts';
export { aliveSince, liveness, type Liveness } from './liveness.ts';
export * from './observation.ts';
export { signal } from './table.ts';
export { holderOf, isNew, listSignal, signalLine, viewSignal, type SignalLine, type SignalSnapshot } from './view.ts';
