import type { Entry } from '../../core/engine/index.ts';
import type { WorkEvent } from '../../core/work/index.ts';

export interface Moment {
  readonly at: number;
  readonly state: string;
  readonly event: string;
  readonly note: string;
}

function noteOn(event: WorkEvent): string {
  switch (event.type) {
    case 'file':
      return event.filing.title;
    case 'built':
      return `Scripted agent: ${event.result.summary}`;
    case 'checked':
      return event.result.passed ? 'The tests pass.' : 'The tests fail.';
    case 'reviewed':
      return `Scripted reviewer: ${event.result.verdict} ${event.commit.slice(0, 10)}. ${event.result.findings.join(' ')}`;
    case 'release':
      return 'The demo, as the owner, releases it.';
    case 'landed':
      return `${event.commit.slice(0, 10)} is on the branch.`;
    case 'shipped':
      return 'The deploy command has finished.';
    case 'verified':
    case 'failed':
      return event.detail;
    default:
      return '';
  }
}

/** Null for an event that is only bookkeeping. */
export function momentOf({ event, from, to }: Entry): Moment | null {
  const note = noteOn(event as WorkEvent).trim();
  return from === to && note === '' ? null : { at: event.at, state: to, event: event.type, note };
}
