// What incidents, the ladder and questions say to one another.
import * as z from 'zod';
import type { InputOf, Letter } from '../machine/index.ts';
import { classNames, scopes } from './rungs.ts';

const id = z.string();
const ticket = z.number().int();
export const choice = z.enum(['yes', 'no']);
export type Choice = z.infer<typeof choice>;
export const trustClass = z.enum(classNames).meta({ title: 'Class' });

/** A question is about one incident in one scope, or about the fixes that the daily allowance has held back. */
export const asking = z.object({
  id,
  about: z.enum(['fix', 'remediation', 'allowance']),
  /** The stream that asked, and that hears the answer. */
  asker: id,
  scope: z.enum(scopes).nullable(),
  title: z.string(),
  text: z.string(),
  by: z.string(),
  /** The name of the owner's command, for a remediation. */
  remedy: z.string().nullable(),
  fallback: z.object({ choice, at: z.number() }).nullable(),
});
export type Asking = z.infer<typeof asking>;

export const toQuestionEvents = {
  put: { by: ['work', 'ladder'], schema: z.object({ asking, decided: z.boolean() }) },
  withdraw: { by: ['work', 'ladder'] },
};

export const toLadderEvents = {
  'fix-wanted': { by: ['work'], schema: z.object({ item: id, ticket, severity: z.number() }) },
  'fix-withdrawn': { by: ['work'], schema: z.object({ item: id }) },
  correct: { by: ['owner', 'work'], label: 'Correct', schema: z.object({ class: trustClass }) },
};

export const answered = {
  answered: { by: ['question'], schema: z.object({ question: id, choice, by: z.string(), text: z.string() }) },
};

export const admissions = {
  'fix-admitted': { by: ['ladder'], schema: z.object({ ticket }) },
  'fix-deferred': { by: ['ladder'], schema: z.object({ ticket, why: z.enum(['held', 'allowance']) }) },
};

/** There is one ladder, and this is its id. */
export const LADDER = 'ladder';

export const toLadder = (event: InputOf<typeof toLadderEvents>): Letter[] => [{ machine: 'ladder', id: LADDER, event }];

export const toQuestion = (question: string, event: InputOf<typeof toQuestionEvents>): Letter[] => [
  { machine: 'question', id: question, event },
];
