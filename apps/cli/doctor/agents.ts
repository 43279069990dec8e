import { loginCommand, vendors } from '../../../adapters/agents/vendors.ts';
import {
  accountExists,
  isPostgres,
  readEnv,
  readText,
  type Account,
  type Agent,
  type Config,
} from '../../../adapters/config/index.ts';
import { shellWord } from '../../../core/shell.ts';
import { isLoggedIn, requireProgram } from '../installed.ts';
import type { Check, Edge } from './check.ts';

const program = (agent: Agent): Check => ({
  name: `agent ${agent.id}`,
  mend:
    agent.kind === 'command'
      ? `Correct \`agents.${agent.id}\`, or make its program executable with \`chmod +x\`.`
      : `Install it with \`${vendors[agent.kind].install}\`, or correct \`agents.${agent.id}\`.`,
  run: () => requireProgram(agent.argv, readEnv(agent).env),
});

const login = ({ store }: Config, { id, kind, argv }: Agent, account: Account): Check => ({
  name: `account ${id}/${account.id}`,
  mend:
    kind === 'command'
      ? `Create that folder, or correct \`agents.${id}.accounts\`.`
      : `Log in: mkdir -p ${shellWord(account.home)} && ${loginCommand(kind, account.home)}`,
  run() {
    if (!accountExists(account) && isPostgres(store)) {
      const detail = `${account.home} is not a folder, so only another seat can run this account.`;
      return { detail, mend: 'If no seat has it, log in on one of them.' };
    }
    if (!accountExists(account)) throw new Error(`${account.home} is not a folder.`);
    if (kind === 'command') return account.home;
    if (!isLoggedIn(kind, account.home, argv)) throw new Error(`${account.home} holds no login.`);
    return `${account.home} holds a login. Only a real attempt shows whether it is still valid.`;
  },
});

/** On Linux, Claude Code's safe mode is a sandbox built from these two. */
const claudeSandbox = (agent: Agent): Check => ({
  name: `safe mode ${agent.id}`,
  mend: 'Install bubblewrap and socat, with `apt install bubblewrap socat` or the like.',
  run: () => ['bwrap', 'socat'].map((tool) => requireProgram([tool], readEnv(agent).env)).join(' '),
});

const needsClaudeSandbox = ({ kind, permissions }: Agent): boolean =>
  kind === 'claude' && permissions.includes('safe') && process.platform === 'linux';

export const agents: Edge = (config) =>
  config.agents.flatMap((agent) => [
    program(agent),
    ...(needsClaudeSandbox(agent) ? [claudeSandbox(agent)] : []),
    ...agent.accounts.map((account) => login(config, agent, account)),
  ]);

export const briefs: Edge = (config) =>
  Object.entries(config.briefs).map(([role, file]) => ({
    name: `brief ${role}`,
    mend: `Write that file, or remove \`briefs.${role}\`.`,
    run: () => `${file} adds ${readText(file).length} characters.`,
  }));
