import { stringify } from 'yaml';
import type { FoundAgent } from './machine.ts';
import type { Models } from './models.ts';
import type { Landing } from './protection.ts';

export interface Proposal {
  readonly repo: string;
  readonly branch: string;
  readonly github: Landing['github'];
  readonly port: number;
  readonly agents: readonly (FoundAgent & { models: Models })[];
  readonly setup: readonly string[][];
  readonly checks: readonly string[][];
  readonly autoRelease: boolean;
  /** The URL of the Kanboard that is to be the store. */
  readonly kanboard: string | undefined;
}

const inline = (value: unknown): string =>
  stringify(value, { collectionStyle: 'flow', flowCollectionPadding: false, lineWidth: 0 }).trim();

const models = (offered: Models): string =>
  offered.size === 0
    ? "    # Without `models`, the CLI's own default model and effort are used."
    : [
        '    models: # The first is the default.',
        ...[...offered].map(([id, efforts]) => `      ${inline(id)}: ${inline(efforts)}`),
      ].join('\n');

const agent = ({ kind, home, models: offered }: Proposal['agents'][number]): string => `  ${kind}:
    kind: ${kind}
    accounts:
      default:
        home: ${inline(home)}
    permissions: [safe]
${models(offered)}`;

const placeholder = `  # Neither Codex nor Claude Code was found. Any program can be an agent.
  script: { kind: command, argv: [./agent.sh] }`;

const kanboardStore = (url: string): string => `
# Every record is kept in Kanboard. Without this line, Kanboard is a board beside Pawl's own store.
store: kanboard
kanboard:
  url: ${inline(url)}
  tokenFile: ./kanboard.token
  project: PAWL
`;

const pullRequests = ({ repo, api }: NonNullable<Proposal['github']>): string => `
land: pull-request
github:
  repo: ${inline(repo)}
  api: ${inline(api)}
  tokenFile: ./github.token
  merge: squash
`;

export const configText = (proposal: Proposal): string => `repo: ${inline(proposal.repo)}
branch: ${inline(proposal.branch)}
listen: 127.0.0.1:${proposal.port}
${proposal.github ? pullRequests(proposal.github) : ''}${proposal.kanboard ? kanboardStore(proposal.kanboard) : ''}
agents:
${proposal.agents.map(agent).join('\n') || placeholder}

# A role that is left out uses the builder's selection, in an attempt of its own.
roles:
  builder: { cli: ${proposal.agents[0]?.kind ?? 'script'} }

workspace:
  setup: ${inline(proposal.setup)}
  # copy: [.env]
checks: ${inline(proposal.checks)}

# Automatic repairs after failed checks or a rejection.
repairs: 2

# 1 waits for \`pawl do ID release\` after approval; 3 releases on approval.
trust: { release-production: ${proposal.autoRelease ? 3 : 1} }

# Without a deploy, work ends once it has landed on the branch.
# deploy:
#   argv: [./deploy.sh]
#   revision: [./live-revision.sh]
`;
