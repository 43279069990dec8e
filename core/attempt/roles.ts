import * as z from 'zod';

/** Roles whose tree becomes a commit. */
export const writers = ['builder', 'fixer', 'resolver'] as const;

/** Roles that get a throwaway worktree: nothing they change can land. */
export const readers = ['reviewer', 'operator', 'planner', 'inspector', 'researcher', 'proposer'] as const;

export const agentRoles = [...writers, ...readers] as const;
export type AgentRole = (typeof agentRoles)[number];

/** What an attempt launches: an agent in some role, or the owner's own commands. */
export type Role = AgentRole | 'checks' | 'deploy' | 'gate' | 'install';

export const isWriter = (role: Role): boolean => writers.some((writer) => writer === role);
export const isAgent = (role: Role): role is AgentRole => agentRoles.some((agent) => agent === role);

/** Who does the work, and on whose bill. An agent of kind `command` has only a `cli`. */
export const selection = z.object({
  cli: z.string(),
  model: z.string().nullable(),
  effort: z.string().nullable(),
  account: z.string().nullable(),
  unsafe: z.boolean(),
});
export type Selection = z.infer<typeof selection>;

/** The name under which an account's rate limit is tracked, or null for an agent that has no account. */
export const accountOf = ({ cli, account }: Pick<Selection, 'cli' | 'account'>): string | null =>
  account === null ? null : `${cli}/${account}`;
