// Completes a partial selection from what the config declares. Whether its account exists is asked later, each time.
import type { Selection } from '../../core/attempt/roles.ts';
import type { Agent, Named } from './agents.ts';
import { SelectionError, type SelectionField } from './errors.ts';
import { suggest } from './nearest.ts';

/** Null and undefined both mean "not said". */
export type Wish = { readonly [K in keyof Selection]?: Selection[K] | null | undefined };

/** The entry with that name or alias. */
export function pick<T extends Named>(field: SelectionField, offered: readonly T[], name: string): T {
  const found = offered.find(({ id, aliases }) => id === name || aliases.includes(name));
  if (found) return found;
  const valid = offered.map(({ id }) => id);
  throw new SelectionError(field, `"${name.slice(0, 100)}" is not offered. ${suggest(name, valid)}`);
}

const pickOrFirst = <T extends Named>(
  field: SelectionField,
  offered: readonly T[],
  name?: string | null,
): T | undefined => (typeof name === 'string' ? pick(field, offered, name) : offered[0]);

export const unaliased = (id: string): Named => ({ id, aliases: [] });

/** Defaults carry over only within one agent. Unsafe mode never does: it has to be asked for. */
export function choose(agents: readonly Agent[], wish: Wish, defaults?: Selection): Selection {
  const agent = pick('cli', agents, wish.cli ?? defaults?.cli ?? agents[0]?.id ?? '');
  const inherited = defaults?.cli === agent.id ? defaults : undefined;
  const model = pickOrFirst('model', agent.models, wish.model ?? inherited?.model);
  const efforts = model?.efforts ?? [];
  const usual = [inherited?.effort, 'medium'].find((effort) => effort && efforts.includes(effort));
  const effort = pickOrFirst('effort', efforts.map(unaliased), wish.effort ?? usual);
  const account = pickOrFirst('account', agent.accounts, wish.account ?? inherited?.account);
  const unsafe = wish.unsafe ?? false;
  checkMode(agent, unsafe);
  return { cli: agent.id, model: model?.id ?? null, effort: effort?.id ?? null, account: account?.id ?? null, unsafe };
}

function checkMode({ id, permissions }: Agent, unsafe: boolean): void {
  if (unsafe && !permissions.includes('unsafe')) {
    throw new SelectionError('unsafe', `is not allowed for ${id}: its permissions do not list it.`);
  }
  if (!unsafe && permissions.length > 0 && !permissions.includes('safe')) {
    throw new SelectionError('unsafe', `must be asked for: ${id} has no safe mode in its permissions.`);
  }
}
