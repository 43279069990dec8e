export { type ControlClient, controlClient, type ControlOptions } from './client.ts';
export type { CallOptions, Calls, ServerEvent } from './connection.ts';
export type { Address } from './endpoint.ts';
export { ControlError, type Failure, type Problem } from './errors.ts';
