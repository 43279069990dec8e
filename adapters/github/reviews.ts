// Who is asking for changes. On a public repository anyone can, so only those with write access count.
import * as z from 'zod';
import type { GitHub } from './client.ts';
import { ifRefused } from './refusals.ts';

const review = z.object({
  id: z.number(),
  user: z.object({ login: z.string() }).nullable(),
  state: z.string(),
  body: z.string(),
  commit_id: z.string().nullable(),
});
type Review = z.infer<typeof review>;

const comment = z.object({ path: z.string(), body: z.string(), diff_hunk: z.string() });

export interface Requests {
  /** Someone has yet to withdraw a request, whichever commit it was about. */
  readonly standing: boolean;
  /** What was asked of this very head. An older request has had its repair, and waits for its author to look again. */
  readonly asked: readonly string[];
}

/** A mere comment leaves its author's last word standing. */
const DECISIVE = ['APPROVED', 'CHANGES_REQUESTED', 'DISMISSED'];
const CONTEXT_LINES = 3;

async function mayWrite(github: GitHub, username: string): Promise<boolean> {
  const { permission } = await github
    .get('/collaborators/{username}/permission', { username }, z.object({ permission: z.string() }))
    .catch(ifRefused([404], { permission: 'none' }));
  return permission === 'write' || permission === 'admin';
}

async function wordsOf(github: GitHub, number: number, { id, user, body }: Review): Promise<string> {
  const comments = await github.list('/pulls/{number}/reviews/{id}/comments', { number, id }, z.array(comment));
  // A hunk ends at the line that the comment is on.
  const notes = comments.map((note) =>
    [`In ${note.path}:`, ...note.diff_hunk.split('\n').slice(-CONTEXT_LINES), note.body].join('\n'),
  );
  return [`${user!.login} requested changes.`, body, ...notes].filter(Boolean).join('\n\n');
}

export async function readRequests(github: GitHub, number: number, head: string): Promise<Requests> {
  const reviews = await github.list('/pulls/{number}/reviews', { number }, z.array(review));
  const decisive = reviews.filter(({ user, state }) => user !== null && DECISIVE.includes(state));
  const asked: string[] = [];
  let standing = false;
  for (const [login, last] of new Map(decisive.map((one) => [one.user!.login, one]))) {
    if (last.state !== 'CHANGES_REQUESTED' || !(await mayWrite(github, login))) continue;
    standing = true;
    if (last.commit_id === head) asked.push(await wordsOf(github, number, last));
  }
  return { standing, asked };
}
