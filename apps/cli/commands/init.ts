import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { type Command, Option } from 'commander';
import { vendors } from '../../../adapters/agents/vendors.ts';
import { loadConfig, parseConfig } from '../../../adapters/config/index.ts';
import { resolvePath } from '../../../adapters/config/locate.ts';
import { badUsage } from '../failure.ts';
import { globalsOf, type Globals } from '../globals.ts';
import { examples } from '../help.ts';
import { holesIn } from '../init/holes.ts';
import { freePort, installedAgents, type FoundAgent } from '../init/machine.ts';
import { modelsOf } from '../init/models.ts';
import { commandsFor, locate, repositoryAt } from '../init/project.ts';
import { landingFor } from '../init/protection.ts';
import { configText, type Proposal } from '../init/template.ts';
import { writeUnit } from '../init/unit.ts';
import { clean, report } from '../terminal.ts';

interface Flags {
  readonly repo?: string;
  readonly branch?: string;
  readonly autoRelease?: boolean;
  readonly unit?: boolean;
  readonly kanboard?: string;
}

export function define(command: Command): void {
  command
    .option('--repo <url-or-path>', "the repository (default: this checkout's origin, or the checkout itself)")
    .option('--branch <name>', "the branch to land on (default: origin's, or the current one)")
    .option('--auto-release', 'release on approval, without asking')
    .option('--no-auto-release', 'wait for `pawl do ID release` (the default without a terminal)')
    .option('--unit', 'also write a systemd user unit for the collector')
    .addOption(
      new Option('--kanboard [url]', 'keep every record in Kanboard').preset('http://127.0.0.1:8080/jsonrpc.php'),
    )
    .addHelpText('after', examples('pawl init', 'pawl init --auto-release --unit'))
    .action((flags: Flags) => init(globalsOf(command), flags));
}

async function init(globals: Globals, flags: Flags): Promise<void> {
  const { config: file, pawl } = globals;
  const created = !existsSync(file);
  const notes = created ? await create(file, flags) : review(file);
  const unit = flags.unit ? writeUnit(file) : null;
  const start = unit ? `systemctl --user enable --now ${unit.name}` : `${pawl} serve`;
  const next = [`${pawl} doctor`, start, `${pawl} file "What is wrong"`];
  report(globals, { file, created, unit, notes, next }, () =>
    clean(
      [
        created ? `Wrote ${file}.` : `${file} is already there, and is unchanged.`,
        ...notes.map((line) => `  ${line}`),
        ...(unit ? [unit.written ? `Wrote ${unit.file}.` : `${unit.file} is already there, and is unchanged.`] : []),
        '\nNext:',
        ...next.map((line) => `  ${line}`),
      ].join('\n'),
    ),
  );
}

async function create(file: string, flags: Flags): Promise<string[]> {
  mkdirSync(dirname(file), { recursive: true });
  const folder = realpathSync(dirname(file));
  const found = repositoryAt(folder);
  // A config kept outside the project is for the checkout that `init` is run in.
  const here = found.repo === undefined ? repositoryAt(process.cwd()) : found;
  const repo = flags.repo ? locate(flags.repo, '.') : (found.repo ?? (here.repo && locate(here.repo, '.')));
  if (!repo) throw badUsage(`${folder} is not in a git checkout.`, 'Run this in one, or give --repo URL.');
  const project = flags.repo && existsSync(repo) ? repositoryAt(repo) : here;

  const installed = installedAgents();
  const loggedIn = installed.filter((agent) => agent.loggedIn);
  const adopted = loggedIn.length > 0 ? loggedIn : installed.slice(0, 1);
  const branch = flags.branch ?? project.branch;
  const landing = await landingFor(repo, branch);
  const proposal: Proposal = {
    repo,
    branch,
    github: landing.github,
    port: await freePort(file),
    agents: adopted.map((agent) => ({ ...agent, models: modelsOf[agent.kind](resolvePath('.', agent.home)) })),
    ...commandsFor(project.root),
    kanboard: flags.kanboard,
    autoRelease: flags.autoRelease ?? (await confirm('Release approved changes automatically, without asking you?')),
  };
  const text = configText(proposal);
  parseConfig(text, file);
  writeFileSync(file, text, { flag: 'wx' });
  return [...describe(proposal, installed), ...landing.notes, ...(await holesIn(project.root))];
}

function review(file: string): string[] {
  const { agents } = loadConfig(file);
  return installedAgents()
    .filter(({ kind }) => !agents.some((agent) => agent.kind === kind))
    .map(({ kind }) => `${kind} is installed but not in this config. Add it under \`agents\` to use it.`);
}

/** Without a terminal the answer is no. */
async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(es)?$/i.test((await prompt.question(`${question} [y/N] `)).trim());
  } finally {
    prompt.close();
  }
}

function describe(proposal: Proposal, installed: FoundAgent[]): string[] {
  const { repo, branch, port, setup, checks, autoRelease, kanboard } = proposal;
  const list = (commands: readonly string[][]): string => commands.map((argv) => argv.join(' ')).join('; ');
  const agents = installed.map(({ kind, home, loggedIn }) =>
    loggedIn
      ? `${kind}: the login in ${home} is the account "default".`
      : `${kind} is installed but not logged in. Run \`${vendors[kind].login}\`.`,
  );
  const installs = Object.values(vendors).map(({ install }) => `\`${install}\``);
  return [
    `Repository: ${repo} (branch ${branch})`,
    ...(agents.length > 0
      ? agents
      : [
          `No agent was found. Write ./agent.sh; or run ${installs.join(' or ')}, log in, delete this config and run init again.`,
        ]),
    `Setup: ${list(setup) || 'none found'}. Checks: ${list(checks) || 'none found'}.`,
    autoRelease ? 'An approved change is released at once.' : 'An approved change waits for you to release it.',
    `The collector will listen on 127.0.0.1:${port}.`,
    ...(kanboard ? [`Put the API token of ${kanboard} in kanboard.token, and keep that file out of git.`] : []),
  ];
}
