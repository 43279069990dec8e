export { connect, type Access, type GitHub } from './client.ts';
export { commentOnce, labelledIssues, type Issue } from './issues.ts';
export { quoted } from './markdown.ts';
export { readProtection, type Protection } from './protection.ts';
export * from './pulls.ts';
export { GitHubError, ifRefused, outwaiting } from './refusals.ts';
export { readRights } from './rights.ts';
export * from './standing.ts';
