import * as z from 'zod';
import { hash } from '../../core/attempt/index.ts';
import type { GitHub } from './client.ts';

const end = z.object({ ref: z.string(), sha: hash });

const listed = z.object({
  number: z.number(),
  // It becomes a link on the board.
  html_url: z.url({ protocol: /^https?$/ }),
  state: z.enum(['open', 'closed']),
  merged_at: z.string().nullable(),
  head: end,
  base: end,
});

const whole = listed.extend({
  /** Until it is merged, this names a trial merge. */
  merge_commit_sha: hash.nullable(),
  mergeable_state: z.string(),
  draft: z.boolean().default(false),
  commits: z.number(),
});

export type ListedPull = z.infer<typeof listed>;
export type PullRequest = z.infer<typeof whole>;
export type MergeMethod = 'merge' | 'squash' | 'rebase';

interface Content {
  readonly title: string;
  readonly body: string;
  readonly base: string;
}

export const readPull = (github: GitHub, number: number): Promise<PullRequest> =>
  github.get('/pulls/{number}', { number }, whole);

/** Newest first, whether open or not. */
export const pullsFrom = (github: GitHub, branch: string): Promise<ListedPull[]> =>
  github.list('/pulls', { head: `${github.repo.split('/')[0]}:${branch}`, state: 'all' }, z.array(listed));

export const openPull = (github: GitHub, head: string, content: Content): Promise<PullRequest> =>
  github.write('POST', '/pulls', { head, ...content }, whole);

export const updatePull = (
  github: GitHub,
  number: number,
  changes: Partial<Content & Pick<ListedPull, 'state'>>,
): Promise<PullRequest> => github.write('PATCH', '/pulls/{number}', { number, ...changes }, whole);

/** GitHub refuses with 409 unless `sha` is still the head, and with 405 if it will not merge. */
export async function mergePull(github: GitHub, number: number, sha: string, method: MergeMethod): Promise<string> {
  const merged = z.object({ merged: z.literal(true), sha: hash });
  return (await github.write('PUT', '/pulls/{number}/merge', { number, sha, merge_method: method }, merged)).sha;
}
