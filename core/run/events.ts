import * as z from 'zod';
import { attemptEvents, phases, reportEvents, type Report } from '../attempt/index.ts';
import { answers } from '../desk/protocol.ts';
import type { EventOf, InputOf } from '../machine/index.ts';
import type { Policy } from '../policy.ts';
import { toRunEvents } from './protocol.ts';

const by = ['owner'];
const words = (title: string): z.ZodString => z.string().trim().min(1).max(32_000).meta({ title, format: 'textarea' });
const decision = z.object({
  proposal: z.number().int().meta({ title: 'Only if it is still proposal number' }).optional(),
});

export const reportTypes = ['built', 'gated', 'replanned', 'failed'] as const;
export type RunReport = Report<(typeof reportTypes)[number]>;

export const events = {
  submit: { by, schema: z.object({ id: z.string(), title: z.string(), requestHash: z.string(), phases }) },
  approve: { by, label: 'Approve the new plan', schema: decision },
  'reject-with-feedback': {
    by,
    label: 'Ask for another proposal',
    schema: decision.extend({ text: words('Your feedback') }),
  },
  'reject-and-fail': { by, label: 'Reject, and end the run', schema: decision },
  answer: { by, label: 'Answer', schema: z.object({ text: words('Your answer') }) },
  revise: { by, label: 'Send back with instructions', schema: z.object({ text: words('What to do') }) },
  retry: { by, label: 'Try again' },
  replan: { by, label: 'Ask for a new plan' },
  cancel: { by, label: 'Cancel' },
  archive: { by, label: 'Archive' },
  reactivate: { by, label: 'Reactivate' },
  'slot-granted': answers['slot-granted'],
  'slot-deferred': answers['slot-deferred'],
  ...attemptEvents,
  ...reportEvents(reportTypes),
  ...toRunEvents,
};

type Events = typeof events;
export type RunEventType = keyof Events;
export type RunInput<T extends RunEventType = RunEventType> = InputOf<Events, T>;
export type RunEvent<T extends RunEventType = RunEventType> = EventOf<Events, Policy, T>;
