import type { Item } from '../../../core/item/index.ts';
import { itemPath, post, type Problem } from '../api/client.ts';
import { cache, liveKey } from '../api/queries.ts';
import { atom } from '../atom.ts';
import { blankDraft, type Draft } from './draft.ts';

interface Kind {
  readonly hint: string;
  readonly submit: string;
  readonly path: string;
  /** The key of the answer that holds the item. */
  readonly answer: string;
  readonly extra?: object;
}

export const kinds: Record<Draft['kind'], Kind> = {
  incident: {
    hint: 'Something is wrong. An agent starts on it at once.',
    submit: 'File and dispatch',
    path: '/incidents',
    answer: 'incident',
  },
  intent: {
    hint: 'A planned change. Nothing is built until you start it.',
    submit: 'File intent',
    path: '/intents',
    answer: 'intent',
  },
  idea: {
    hint: 'A thought to keep. A planner can refine it later.',
    submit: 'File idea',
    path: '/intents',
    answer: 'intent',
    extra: { idea: true },
  },
  research: {
    hint: 'A question for an agent that only reads, and writes a report.',
    submit: 'File research',
    path: '/research',
    answer: 'research',
  },
};

interface Filing {
  readonly draft: Draft;
  /** Sending again under the same id never files twice. */
  readonly requestId: string;
  readonly sending: boolean;
  readonly problem: Problem | null;
}

// `randomUUID` is missing on a page that is served over plain HTTP to another machine.
const newId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');
const fresh = (): Filing => ({ draft: blankDraft, requestId: newId(), sending: false, problem: null });

export const filing = atom(fresh());

export function edit(change: Partial<Draft>): void {
  const { draft, requestId, sending, problem } = filing.get();
  // The person knows that the last request was stored, so a changed one is meant as another.
  filing.set({
    draft: { ...draft, ...change },
    requestId: problem?.incident ? newId() : requestId,
    sending,
    problem: null,
  });
}

/** Resolves with the item as the collector returned it, or with null if it was refused or is being sent already. */
export async function file(selection: object): Promise<Item | null> {
  const { draft, requestId, sending } = filing.get();
  if (sending) return null;
  filing.set({ draft, requestId, sending: true, problem: null });
  const { path, answer, extra } = kinds[draft.kind];
  const { title, description, priority } = draft;
  try {
    const body = { requestId, title, description, priority, ...extra, ...selection };
    const item = (await post<Record<string, Item>>(path, body))[answer]!;
    cache.setQueryData(liveKey(itemPath(item.id)), item);
    filing.set(fresh());
    return item;
  } catch (problem) {
    filing.set({ ...filing.get(), sending: false, problem: problem as Problem });
    return null;
  }
}
