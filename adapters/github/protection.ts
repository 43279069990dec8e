// What a branch demands, by classic protection and by rulesets. Both can be read without being an administrator.
import * as z from 'zod';
import type { GitHub } from './client.ts';
import { ifRefused } from './refusals.ts';

export interface RequiredCheck {
  readonly name: string;
  /** The app that must report it, if only one may. */
  readonly app: number | null;
}

export interface Protection {
  /** Something stands in the way of a plain push, or may: what classic protection holds is for administrators to see. */
  readonly guarded: boolean;
  readonly checks: readonly RequiredCheck[];
}

const classicChecks = z.object({ checks: z.array(z.object({ context: z.string(), app_id: z.number().nullable() })) });

const classic = z.object({
  protected: z.boolean(),
  protection: z.object({ enabled: z.boolean().optional(), required_status_checks: classicChecks.optional() }),
});

const ruledChecks = z.array(z.object({ context: z.string(), integration_id: z.number().nullish() }));

const rule = z.object({
  type: z.string(),
  parameters: z.object({ required_status_checks: ruledChecks.optional() }).optional(),
});

const AGAINST_PUSHES = ['pull_request', 'required_status_checks', 'update', 'merge_queue', 'required_deployments'];

export async function readProtection(github: GitHub, branch: string): Promise<Protection> {
  const { protected: isProtected, protection } = await github.get('/branches/{branch}', { branch }, classic);
  // Some plans, and older servers, have no rulesets.
  const rules = await github
    .list('/rules/branches/{branch}', { branch }, z.array(rule))
    .catch(ifRefused([403, 404], []));
  const ruled = rules.flatMap(({ parameters }) => parameters?.required_status_checks ?? []);
  return {
    guarded: (protection.enabled ?? isProtected) || rules.some(({ type }) => AGAINST_PUSHES.includes(type)),
    checks: [
      ...(protection.required_status_checks?.checks ?? []).map(({ context, app_id }) => required(context, app_id)),
      ...ruled.map(({ context, integration_id }) => required(context, integration_id)),
    ],
  };
}

/** An id of -1 allows any app. */
const required = (name: string, app: number | null | undefined): RequiredCheck => ({
  name,
  app: app && app > 0 ? app : null,
});
