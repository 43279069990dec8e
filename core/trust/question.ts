// One question for the owner. It is answered once: by them, or at its deadline by its default, if the rung still allows.
import * as z from 'zod';
import { defineMachine, type EventOf, type InputOf, type Letter } from '../machine/index.ts';
import { defaultPolicy, type Policy } from '../policy.ts';
import { choice, toQuestionEvents, type answered, type Asking, type Choice } from './protocol.ts';
import { rungOf, scopes } from './rungs.ts';

export interface Question extends Asking {
  readonly askedAt: number;
  readonly answer: { readonly choice: Choice; readonly by: string; readonly text: string; readonly at: number } | null;
  /** The remediation's command has been let start. That happens once, whatever is repeated. */
  readonly claimed: boolean;
  readonly outcome: { readonly ok: boolean; readonly detail: string } | null;
}

const blank: Question = {
  id: '',
  about: 'fix',
  asker: '',
  scope: null,
  title: '',
  text: '',
  by: '',
  remedy: null,
  fallback: null,
  askedAt: 0,
  answer: null,
  claimed: false,
  outcome: null,
};

const events = {
  ...toQuestionEvents,
  answer: {
    by: ['owner'],
    label: 'Answer',
    schema: z.object({
      choice: choice.meta({ title: 'Go ahead?' }),
      text: z.string().max(32_000).meta({ title: 'Note', format: 'textarea' }).optional(),
      incident: z.string().meta({ title: 'Only for this incident' }).optional(),
      scope: z.enum(scopes).meta({ title: 'Only in this scope' }).optional(),
    }),
  },
  'default-due': { by: ['clock'] },
  'remedy-claimed': { by: ['system'] },
  remedied: { by: ['system'], schema: z.object({ ok: z.boolean(), detail: z.string().max(16_000) }) },
};

export type QuestionEvent<T extends keyof typeof events = keyof typeof events> = EventOf<typeof events, Policy, T>;

const put = (_: Question, { asking, at }: QuestionEvent<'put'>): Question => ({ ...blank, ...asking, askedAt: at });

const settle = (asked: Question, picked: Choice, by: string, at: number, text = ''): Question => ({
  ...asked,
  answer: { choice: picked, by, text, at },
});
const byOwner = (asked: Question, event: QuestionEvent<'answer'>): Question =>
  settle(asked, event.choice, event.actor, event.at, event.text);
const byDefault = (asked: Question, { at }: QuestionEvent): Question =>
  settle(asked, asked.fallback!.choice, 'default', at);
const byAsker = (asked: Question, { at }: QuestionEvent): Question => settle(asked, 'yes', asked.by, at);

function tellAsker({ id, about, asker, answer }: Question): Letter[] {
  const { choice: picked, by, text } = answer!;
  if (about === 'remediation') {
    return by === 'owner' && picked === 'no'
      ? [{ machine: 'work', id: asker, event: { type: 'remedy-declined' } }]
      : [];
  }
  const event: InputOf<typeof answered> = { type: 'answered', question: id, choice: picked, by, text };
  return [{ machine: about === 'fix' ? 'work' : 'ladder', id: asker, event }];
}

const defaultAllowed = ({ about, scope }: Question, { policy }: QuestionEvent): boolean =>
  rungOf(about === 'fix' ? `incident-fix:${scope!}` : 'production-remediation', policy) >= 2;

export const question = defineMachine({
  name: 'question',
  initial: 'unasked',
  context: blank,
  policy: defaultPolicy,
  events,
  guards: {
    decided: { test: (_: Question, event: QuestionEvent<'put'>) => event.decided, refusal: 'Nobody has decided it.' },
    meantForIt: {
      test: (asked: Question, { incident, scope }: QuestionEvent<'answer'>) =>
        (incident ?? asked.asker) === asked.asker && (scope ?? asked.scope) === asked.scope,
      refusal: 'An answer holds only for the incident and the scope that the question is about.',
      readsInput: true,
    },
    ownerOrdersRemedy: {
      test: ({ remedy }: Question, event: QuestionEvent<'answer'>) => remedy !== null && event.choice === 'yes',
      refusal: 'No remediation was agreed to.',
      readsInput: true,
    },
    defaultOrdersRemedy: {
      test: ({ remedy, fallback }: Question) => remedy !== null && fallback?.choice === 'yes',
      refusal: 'No remediation was agreed to.',
    },
    isDue: {
      test: ({ fallback }: Question, { at }: QuestionEvent) => at >= (fallback?.at ?? Infinity),
      refusal: 'The default does not apply before its deadline.',
    },
    defaultAllowed: { test: defaultAllowed, refusal: 'At rung 1 only the owner answers.' },
    unclaimed: { test: ({ claimed }: Question) => !claimed, refusal: 'The command has been started already.' },
  },
  effects: {
    tellAsker: { letters: tellAsker },
    remediate: {
      target: 'production',
      data: ({ id, asker, remedy }: Question) => ({ question: id, incident: asker, remedy: remedy! }),
    },
  },
  states: {
    unasked: { label: 'Not asked', waitsOn: 'system' },
    open: {
      label: 'Waiting for your answer',
      waitsOn: 'person',
      deadline: { at: ({ fallback }: Question) => fallback?.at ?? null, on: 'default-due' },
    },
    remediating: { label: 'Remediating', waitsOn: 'system', entry: { do: ['remediate'] } },
    answered: { label: 'Answered', outcome: 'answered', entry: { do: ['tellAsker'] } },
    withdrawn: { label: 'Withdrawn', outcome: 'withdrawn' },
  },
  mainWay: ['open', 'answered'],
  rows: [
    { from: 'unasked', on: 'put', if: ['decided'], to: 'remediating', update: [put, byAsker] },
    { from: 'unasked', on: 'put', to: 'open', update: put },
    { from: 'open', on: 'withdraw', to: 'withdrawn' },

    { from: 'open', on: 'answer', if: ['meantForIt', 'ownerOrdersRemedy'], to: 'remediating', update: byOwner },
    { from: 'open', on: 'answer', if: ['meantForIt'], to: 'answered', update: byOwner },
    {
      from: 'open',
      on: 'default-due',
      if: ['isDue', 'defaultAllowed', 'defaultOrdersRemedy'],
      to: 'remediating',
      update: byDefault,
    },
    { from: 'open', on: 'default-due', if: ['isDue', 'defaultAllowed'], to: 'answered', update: byDefault },
    // The class was corrected while the question stood, so it waits for the owner after all.
    { from: 'open', on: 'default-due', if: ['isDue'], update: (asked: Question) => ({ ...asked, fallback: null }) },

    {
      from: 'remediating',
      on: 'remedy-claimed',
      if: ['unclaimed'],
      update: (asked: Question) => ({ ...asked, claimed: true }),
    },
    {
      from: 'remediating',
      on: 'remedied',
      to: 'answered',
      update: (asked: Question, { ok, detail }: QuestionEvent<'remedied'>) => ({ ...asked, outcome: { ok, detail } }),
    },
  ],
});
