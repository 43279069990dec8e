// What may be chosen right now: what the config declares, less the accounts whose homes are gone.
import { statSync } from 'node:fs';
import { accountOf, type Selection } from '../../core/attempt/roles.ts';
import type { Account, Agent, Named } from './agents.ts';
import { choose, pick, unaliased, type Wish } from './choose.ts';
import { ConfigError, SelectionError } from './errors.ts';
import type { Config } from './load.ts';
import type { IncidentType } from './taxonomy.ts';

/** The body of `GET /incidents/options`. It holds names only: no path, command or secret. */
export interface Options {
  readonly clis: readonly {
    readonly id: string;
    readonly models: readonly { readonly id: string; readonly efforts: readonly string[] }[];
    readonly accounts: readonly string[];
    readonly permissions: readonly ('safe' | 'unsafe')[];
    /** From each alias to the name that it stands for. */
    readonly aliases: Record<'cli' | 'model' | 'account', Record<string, string>>;
  }[];
  readonly types: readonly IncidentType[];
  /** What a filing gets for the fields that it leaves out. */
  readonly defaults: Selection;
}

export function accountExists({ home }: Account): boolean {
  try {
    return statSync(home).isDirectory();
  } catch {
    return false;
  }
}

/** What a seat must have in order to run a selection. */
export const offerOf = (selection: Pick<Selection, 'cli' | 'account'>): string => accountOf(selection) ?? selection.cli;

/** All that this machine can run. */
export const offersOf = ({ agents }: Config): string[] =>
  agents.flatMap(({ id: cli, accounts }) =>
    accounts.length === 0 ? [cli] : accounts.filter(accountExists).map(({ id }) => offerOf({ cli, account: id })),
  );

function liveAccounts({ elsewhere = [] }: Config, agent: Agent): Account[] {
  const live = agent.accounts.filter(
    (account) => accountExists(account) || elsewhere.includes(offerOf({ cli: agent.id, account: account.id })),
  );
  if (live.length > 0 || agent.accounts.length === 0) return live;
  throw new ConfigError('accounts-missing', `No account of ${agent.id} has its home any more. Run \`pawl doctor\`.`);
}

const aliasesOf = (entries: readonly Named[]): Record<string, string> =>
  Object.fromEntries(entries.flatMap(({ id, aliases }) => aliases.map((alias) => [alias, id])));

/** Throws a `ConfigError` rather than offer an agent with an empty list of accounts. */
export function optionsOf(config: Config): Options {
  const clis = config.agents.map((agent) => {
    const accounts = liveAccounts(config, agent);
    return {
      id: agent.id,
      models: agent.models.map(({ id, efforts }) => ({ id, efforts })),
      accounts: accounts.map(({ id }) => id),
      permissions: agent.permissions,
      aliases: { cli: aliasesOf([agent]), model: aliasesOf(agent.models), account: aliasesOf(accounts) },
    };
  });
  return { clis, types: config.taxonomy, defaults: { ...config.roles.builder, unsafe: false } };
}

/** A selection with the agent and the account that it names. */
export interface Chosen {
  readonly selection: Selection;
  readonly agent: Agent;
  readonly account: Account | null;
}

function withAccount(config: Config, selection: Selection): Chosen {
  const agent = pick('cli', config.agents, selection.cli);
  const live = liveAccounts(config, agent);
  const account = live.find(({ id }) => id === selection.account) ?? null;
  if (account || selection.account === null) return { selection, agent, account };
  // Another account is never put in its place: the chosen one is the one billed.
  const others = live.map(({ id }) => id).join(', ');
  throw new SelectionError('account', `"${selection.account}" no longer has its home. Valid: ${others}.`);
}

/** A request's selection under its true names, completed from `roles.builder`. Throws a `SelectionError` or `ConfigError`. */
export const resolveSelection = (config: Config, request: Wish): Selection =>
  withAccount(config, choose(config.agents, request, config.roles.builder)).selection;

/** Checks a frozen selection just before launch. No default fills it in: it is still offered as it stands, or refused. */
export function confirmSelection(config: Config, frozen: Selection): Chosen {
  const selection = choose(config.agents, frozen);
  if (frozen.account === null && selection.account !== null) {
    throw new SelectionError('account', `was not chosen, and ${selection.cli} now needs one.`);
  }
  // It is this machine that will run it.
  const here = { ...config, elsewhere: [] };
  return withAccount(here, {
    ...frozen,
    cli: selection.cli,
    account: selection.account,
    model: frozen.model && selection.model,
  });
}

/** Throws a `SelectionError` for a type that the taxonomy lacks. */
export const resolveType = (config: Config, type: string): string =>
  pick(
    'type',
    config.taxonomy.map(({ id }) => unaliased(id)),
    type,
  ).id;
