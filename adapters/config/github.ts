import * as z from 'zod';
import * as field from './fields.ts';

export const GITHUB_API = 'https://api.github.com';

const api = field.url.refine(
  (url) => /^(https:|http:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(\/|$))/i.test(url),
  'must be https, since the token is sent to it',
);

/** The OWNER/NAME that a remote ends in. */
export const repoOf = (remote: string): string =>
  remote
    .replace(/(\.git)?\/*$/, '')
    .split(/[:/]/)
    .slice(-2)
    .join('/');

export const isOnGitHub = (remote: string): boolean =>
  /^(?:\w+:\/\/)?(?:[^/@]+@)?(?:ssh\.|www\.)?github\.com[:/]/i.test(remote);

export const github = z.strictObject({
  repo: field.text.regex(/^[\w-]+\/[\w.-]+(?<!\.git)$/, 'must be OWNER/NAME, such as acme/shop'),
  tokenFile: field.path,
  api: api.default(GITHUB_API),
  // GitHub reads a comma as "and".
  label: field.text.regex(/^[^,]+$/, 'must be one label, without a comma').optional(),
  merge: z.enum(['merge', 'squash', 'rebase']).default('squash'),
  poll: field.timeLimit.prefault('30s'),
});
