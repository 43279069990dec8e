// Getting an attempt under way: who is next, a place in line, the order.
import { isAgent, isWriter, ordered, type Role, type Selection } from '../../attempt/index.ts';
import type { Policy } from '../../policy.ts';
import type { Work } from '../context.ts';
import type { WorkEvent } from '../events.ts';
import { withoutApproval } from './failures.ts';

export type Update = (work: Work, event: WorkEvent) => Work;

export const next =
  (role: Work['next']): Update =>
  (work) => ({ ...work, next: role });

export const drawTicket = (work: Work): Work => ({ ...work, tickets: work.tickets + 1 });

export const wantSlot = (work: Work): Work => ({ ...work, slot: work.tickets, wait: null });

export const noteWait = (work: Work, { wait }: WorkEvent<'slot-deferred'>): Work => ({ ...work, wait });

export const orderNext: Update = (work, event) => order(work, work.next, event);

export const orderDeploy: Update = (work, event) => order(work, work.gate === null ? 'deploy' : 'install', event);

function order(work: Work, role: Role, { at, revision, policy }: WorkEvent): Work {
  const id = `${work.id}-a${work.attempts.length + 1}`;
  const attempt = ordered(id, role, selectionFor(work, role, policy), at, revision);
  // However a writer comes to be launched, no earlier approval or leave covers what it makes.
  return {
    ...(isWriter(role) ? withoutApproval(work) : work),
    wait: null,
    asking: work.asking && role === 'inspector',
    attempts: [...work.attempts, attempt],
  };
}

/** A role that the policy leaves out uses the builder's selection. A profile that was moved up to binds every writer. */
export function selectionFor({ profile, filing }: Work, role: Role, { roles }: Policy): Selection | null {
  if (!isAgent(role)) return null;
  const builder = profile ?? filing.selection ?? roles.builder;
  return role === 'builder' || (isWriter(role) && profile !== null) ? builder : (roles[role] ?? builder);
}
