import type { Source } from '../../adapters/agents/brief.ts';
import { invocationOf, type Fence, type Invocation } from '../../adapters/agents/index.ts';
import type { Agent, Config, Gate } from '../../adapters/config/index.ts';
import { confirmSelection } from '../../adapters/config/selection.ts';
import { isAgent, selection, type Order } from '../../core/attempt/index.ts';
import { folderOf } from './folder.ts';

/** Everything that a runner is told, frozen at launch. Secrets from files are named here, never copied. */
export interface Spec {
  /** With several seats, a gate's `repair` is the commit of it that was last installed on any. */
  readonly order: Order & { readonly repair?: string };
  readonly config: Config;
  /** The runner's credential, good for this attempt alone. */
  readonly token: string;
  /** Where the stored brief came from. Null for the owner's own commands, which get none. */
  readonly brief: { readonly sha256: string; readonly sources: readonly Source[] } | null;
  readonly limits: Limits;
}

export interface Limits {
  /** For the workspace and its setup. */
  readonly setupMs: number;
  /** For the agent, the checks or the deploy. */
  readonly workMs: number;
  /** The runner's whole life, however stuck it is. */
  readonly lifeMs: number;
}

/** How long a runner waits for a collector to answer its claim. */
export const claimPatienceMs = 10 * 60_000;

/** For anchoring the tree, storing the report and removing a workspace. */
const wrapUpMs = 5 * 60_000;

export function limitsOf(config: Config, order: Order): Limits {
  const setupMs = Math.max(config.checksTimeout, 30 * 60_000);
  const section = isAgent(order.role) ? agentOf(config, order).agent : order.role === 'deploy' ? config.deploy : null;
  const workMs = section?.timeout ?? config.checksTimeout;
  return { setupMs, workMs, lifeMs: claimPatienceMs + setupMs + workMs + wrapUpMs };
}

/** The agent that an order names. Throws unless the config offers exactly that selection, so nothing is defaulted. */
export function agentOf(
  config: Config,
  order: Order,
): { agent: Agent; invoke(head: string, fence: Fence): Invocation } {
  const { item, attempt, role } = order;
  const frozen = selection.safeParse(order.selection);
  if (!isAgent(role) || !frozen.success) throw new Error(`The order gives the ${role} no whole selection.`);
  const { agent, account, selection: chosen } = confirmSelection(config, frozen.data);
  const { workspace, path: scratch } = folderOf(config.home, attempt);
  const settings = { ...agent, accountHome: account?.home };
  return {
    agent,
    invoke: (head, fence) =>
      invocationOf({ item, attempt, role, selection: chosen, settings, workspace, head, scratch, fence }),
  };
}

/** The gate that an order is to run, mend or install. Throws if the config has lost it. */
export function gateOf({ gates }: Config, { plan, mends }: Order): Gate {
  const name = mends ?? plan!.phases[plan!.current]!.gate;
  const gate = gates.find(({ id }) => id === name);
  if (!gate) throw new Error(`The config no longer has the gate "${name}".`);
  return gate;
}

/** Throws if the order cannot be carried out exactly as given. It touches nothing. */
export function admit(config: Config, order: Order): void {
  if (isAgent(order.role)) agentOf(config, order).invoke('', { hidden: [], readable: [] });
  if (order.role === 'deploy' && !config.deploy?.argv) throw new Error('The config no longer has a deploy.');
  if (order.role === 'gate' || order.mends !== undefined) gateOf(config, order);
}
