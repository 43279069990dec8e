// Kanboard shows descriptions and comments as Markdown. What others wrote goes in a fence, so that it stays text.
import type { Comment, Task } from './api.ts';

/** MariaDB's columns hold 65,535 bytes. The store has the whole text. */
const MAX_LENGTH = 16_000;

function fenced(text: string): string {
  const shown = text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
  return `\`\`\`\n${shown.replace(/^(?=[ \t]*```)/gm, '\u200B')}\n\`\`\``;
}

/** The last line marks the task as Pawl's from the moment it is created, before it has any metadata. */
export const describe = (id: string, text: string): string => `${text.trim() && `${fenced(text)}\n\n`}pawl:${id}`;

export const isSigned = (task: Task): boolean => task.description.trimEnd().endsWith(`pawl:${task.reference}`);

export const describedIn = ({ description }: Task): string =>
  /^```\n(.*)\n```\n/s.exec(description)?.[1] ?? description;

/** `headline` is Pawl's own words. */
export const note = (headline: string, text: string): string => `${headline}\n\n${fenced(text)}`;

export const revisionComment = (id: string, revision: number, body: string): string =>
  `pawl:${id}:${revision}\n\n${body}`;

/** Only the application's token comments as user 0, so nothing that a person writes is taken for a revision. */
export function lastRevisionIn(comments: readonly Comment[], id: string): number {
  const prefix = `pawl:${id}:`;
  return comments
    .filter(({ user_id, comment }) => user_id === 0 && comment.startsWith(prefix))
    .reduce((last, { comment }) => Math.max(last, Number.parseInt(comment.slice(prefix.length)) || 0), 0);
}
