import * as z from 'zod';
import { toIncidentEvents } from '../../signal/protocol.ts';
import { admissions, answered, choice } from '../../trust/protocol.ts';
import { scopes } from '../../trust/rungs.ts';

const deciders = ['owner', 'supervisor'];
const text = (title: string): z.ZodString => z.string().trim().max(32_000).meta({ title, format: 'textarea' });

/** The scope follows from the severity. Naming it only makes sure that it is still the one that was meant. */
const scope = z.enum(scopes).meta({ title: 'Scope' }).optional();
const remedy = z.string().max(100).meta({ title: 'Remediation' });

const question = {
  scope,
  text: text('Question').optional(),
  default: choice.meta({ title: 'Default' }).optional(),
  deadline: z
    .number()
    .meta({
      title: 'When the default applies',
      format: 'moment',
      description: 'Such as 2030-01-31 18:30. Left out, in 24 hours.',
    })
    .optional(),
};

export const monitoredEvents = {
  ...toIncidentEvents,
  ...answered,
  ...admissions,
  'remedy-declined': { by: ['question'] },
  ask: { by: deciders, label: 'Ask whether to fix it', schema: z.object(question) },
  'ask-remedy': { by: deciders, label: 'Ask about a remediation', schema: z.object({ ...question, remedy }) },
  decide: { by: deciders, label: 'Fix it', schema: z.object({ scope, reason: text('Why').optional() }) },
  remediate: { by: ['owner'], label: 'Run a remediation', schema: z.object({ remedy, scope }) },
  correct: { by: ['owner'], label: 'Overrule the decision' },
  'watch-due': { by: ['clock'] },
  listened: {
    by: ['system'],
    schema: z.object({
      ticket: z.number(),
      /** How long every one of its monitors is known to have been alive since the fix went live and its alerts cleared; null if that cannot be known. */
      aliveMs: z.number().nullable(),
      /** The latest that any of its alerts was said to be still firing, of those that have not cleared. */
      firingAt: z.number().nullable(),
    }),
  },
};
