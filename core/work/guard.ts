import type { Work } from './context.ts';
import type { WorkEvent, WorkEventType } from './events.ts';

export interface WorkGuard<T extends WorkEventType = WorkEventType> {
  readonly test: (work: Work, event: WorkEvent<T>) => boolean;
  readonly refusal: string;
  readonly readsInput?: true;
}

export function guard<T extends WorkEventType = WorkEventType>(
  refusal: string,
  test: WorkGuard<T>['test'],
): WorkGuard<T> {
  return { test, refusal };
}

/** A guard on what a person typed, which cannot be asked until they have. */
export function inputGuard<T extends WorkEventType>(refusal: string, test: WorkGuard<T>['test']): WorkGuard<T> {
  return { test, refusal, readsInput: true };
}
