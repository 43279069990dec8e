import {
  actionsOf,
  bareItem,
  moment,
  quietDisplay,
  type Display,
  type Item,
  type Listing,
  type Viewer,
} from '../item/index.ts';
import type { Snapshot } from '../machine/index.ts';
import { question as table, type Question } from './question.ts';

export type QuestionSnapshot = Snapshot<typeof table.initial.state, Question>;

export function viewQuestion(snapshot: QuestionSnapshot, revision: number, viewer: Viewer): Item {
  const { id, title, text, by, about, asker, scope, remedy, fallback, askedAt, answer } = snapshot.context;
  return {
    ...bareItem,
    id,
    kind: 'question',
    title,
    description: text,
    state: snapshot.state,
    revision,
    source: { kind: by, ref: asker, details: { about, scope, remedy, fallback, answer } },
    filedAt: askedAt,
    display: displayOf(snapshot),
    actions: actionsOf(table, snapshot, viewer, ['answer']),
    links: about === 'allowance' ? [] : [asker],
  };
}

function displayOf({ state, context: { fallback, answer, remedy, outcome } }: QuestionSnapshot): Display {
  const base = { ...quietDisplay, label: table.table.states[state]!.label! };
  switch (state) {
    case 'unasked':
    case 'open': {
      const otherwise = fallback
        ? `Otherwise "${fallback.choice}" applies at ${moment(fallback.at)}.`
        : 'It has no default.';
      const explanation = `It waits for your answer. ${otherwise}`;
      return {
        ...base,
        stage: 'attention',
        tone: 'waiting',
        waitingOn: 'person',
        attention: true,
        until: fallback?.at ?? null,
        explanation,
      };
    }
    case 'remediating':
      return {
        ...base,
        stage: 'working',
        tone: 'active',
        job: 'running',
        waitingOn: 'system',
        explanation: `Running "${remedy}".`,
      };
    case 'answered': {
      const result = outcome ? ` "${remedy}" ${outcome.ok ? 'finished' : 'did not succeed'}. ${outcome.detail}` : '';
      const explanation = `Answered "${answer!.choice}" by ${answer!.by === 'default' ? 'default' : `the ${answer!.by}`}.${result}`;
      return {
        ...base,
        goal: 'resolved',
        stage: 'ended',
        tone: outcome?.ok === false ? 'bad' : 'neutral',
        explanation,
      };
    }
    case 'withdrawn':
      return { ...base, goal: 'cancelled', stage: 'ended', explanation: 'Withdrawn: it no longer needs an answer.' };
  }
}

export function listQuestion({ state, context: { id, title, text, askedAt } }: QuestionSnapshot): Listing {
  const open = state === 'open' || state === 'remediating';
  return {
    kind: 'question',
    open,
    attention: state === 'open',
    archived: false,
    parent: null,
    createdAt: askedAt,
    text: [id, title, text].join('\n'),
  };
}
