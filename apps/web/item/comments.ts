import { atom } from '../atom.ts';

export interface Comment {
  readonly item: string;
  readonly commit: string;
  /** Such as "src/tax.js:12". */
  readonly place: string;
  readonly code: string;
  readonly text: string;
}

/** Comments that have not been sent. They outlive a change of tab, and a newer commit. */
export const comments = atom<readonly Comment[]>([]);

export const sameLine = (a: Omit<Comment, 'text'>, b: Omit<Comment, 'text'>): boolean =>
  a.item === b.item && a.commit === b.commit && a.place === b.place;

/** Null takes the comment away. */
export function setComment(line: Omit<Comment, 'text'>, text: string | null): void {
  const all = comments.get();
  const index = all.findIndex((other) => sameLine(other, line));
  comments.set(all.toSpliced(index < 0 ? all.length : index, 1, ...(text === null ? [] : [{ ...line, text }])));
}

export function asRevision(written: readonly Comment[]): string {
  const paragraph = ({ commit, place, code, text }: Comment): string =>
    `On ${place}, at ${commit.slice(0, 10)}:\n\n    ${code.trim().slice(0, 200)}\n\n${text.trim()}`;
  return written.map(paragraph).join('\n\n');
}
