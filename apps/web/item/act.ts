import type { Action } from '../../../core/item/index.ts';
import { itemPath, post, type Problem } from '../api/client.ts';
import { refresh } from '../api/live.ts';
import { atom } from '../atom.ts';

/** What an action is taken on, as the person saw it. */
export interface Subject {
  readonly id: string;
  readonly title: string;
  /** Null for the desk and the ladder, whose revisions move with every item's progress. */
  readonly revision: number | null;
}

export interface Proposal {
  readonly subject: Subject;
  readonly action: Action;
  /** Why it was refused, if it has been tried. */
  readonly problem?: Problem;
}

/** The action whose dialog is open. It is held here, so that no change to the page beneath can close it. */
export const proposal = atom<Proposal | null>(null);

export async function act({ id, revision }: Subject, name: string, input: object = {}): Promise<void> {
  const path = `${revision === null ? `/${id}` : itemPath(id)}/actions/${name}`;
  await post(path, { ...input, revision: revision ?? undefined }).finally(() => void refresh());
}
