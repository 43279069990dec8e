// Whether a monitor is known to be alive. Quiet from a dead monitor proves nothing.
import * as z from 'zod';
import { defineMachine, type EventOf } from '../machine/index.ts';

const SPANS_KEPT = 500;

export interface Liveness {
  /** The stretches in which it was known to be alive, oldest first. */
  readonly spans: readonly { readonly from: number; readonly to: number }[];
  /** A sign of life by then continues the last stretch. */
  readonly expectedBy: number;
}

const events = {
  /** A sign of life, with how long the next may take. The edge sends a few in that time, however many it hears. */
  beat: { by: ['monitor'], schema: z.object({ withinMs: z.number().positive() }) },
  missed: { by: ['clock'] },
};
type Beat = EventOf<typeof events, undefined, 'beat'>;

const begin = ({ spans }: Liveness, { at, withinMs }: Beat): Liveness => ({
  spans: [...spans, { from: at, to: at }].slice(-SPANS_KEPT),
  expectedBy: at + withinMs,
});

const extend = ({ spans }: Liveness, { at, withinMs }: Beat): Liveness => ({
  spans: spans.with(-1, { from: spans.at(-1)!.from, to: Math.max(at, spans.at(-1)!.to) }),
  expectedBy: at + withinMs,
});

export const liveness = defineMachine({
  name: 'liveness',
  initial: 'unknown',
  context: { spans: [], expectedBy: 0 } as Liveness,
  events,
  guards: {
    inTime: {
      test: ({ expectedBy }: Liveness, { at }: { at: number }) => at < expectedBy,
      refusal: 'It came too late.',
    },
    overdue: {
      test: ({ expectedBy }: Liveness, { at }: { at: number }) => at >= expectedBy,
      refusal: 'It is not due yet.',
    },
  },
  states: {
    unknown: { label: 'Never heard from', waitsOn: 'system' },
    alive: {
      label: 'Alive',
      waitsOn: 'system',
      deadline: { at: ({ expectedBy }: Liveness) => expectedBy, on: 'missed' },
    },
    silent: { label: 'Silent', waitsOn: 'system' },
  },
  rows: [
    { from: 'alive', on: 'beat', if: ['inTime'], update: extend },
    { from: ['unknown', 'alive', 'silent'], on: 'beat', to: 'alive', update: begin },
    { from: 'alive', on: 'missed', if: ['overdue'], to: 'silent' },
  ],
});

/** How long it is known to have been alive since a moment. */
export const aliveSince = ({ spans }: Liveness, since: number): number =>
  spans.reduce((sum, { from, to }) => sum + Math.max(0, to - Math.max(from, since)), 0);
