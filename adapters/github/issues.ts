import * as z from 'zod';
import type { GitHub } from './client.ts';

const issue = z.object({
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: z.string().nullish(),
  user: z.object({ login: z.string() }).nullable(),
  pull_request: z.object({}).optional(),
});
export type Issue = z.infer<typeof issue>;

const comment = z.object({ body: z.string().default('') });

/** Oldest first. GitHub lists pull requests among issues. */
export async function labelledIssues(github: GitHub, label: string): Promise<Issue[]> {
  const all = await github.list('/issues', { labels: label, state: 'open', direction: 'asc' }, z.array(issue));
  return all.filter(({ pull_request }) => pull_request === undefined);
}

/** The comment carries its key, unseen, so that a repeat finds it. */
export async function commentOnce(github: GitHub, number: number, key: string, text: string): Promise<void> {
  const mark = `<!-- pawl ${key} -->`;
  const comments = await github.list('/issues/{number}/comments', { number }, z.array(comment));
  if (comments.some(({ body }) => body.startsWith(mark))) return;
  await github.write('POST', '/issues/{number}/comments', { number, body: `${mark}\n${text}` }, comment);
}
