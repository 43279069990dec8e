// From how an attempt ended to its report. The collector does the same for a runner that died.
import { clearPlaceholders } from '../../adapters/agents/leftovers.ts';
import type { Config } from '../../adapters/config/index.ts';
import {
  changedWithin,
  commitWorkspace,
  editsLeftOut,
  listPaths,
  share,
  treeOf,
  type Clone,
} from '../../adapters/git/index.ts';
import { isPostgres, layoutOf } from '../../adapters/config/home.ts';
import { isWriter, reportOf, type Change, type Fault, type Order, type Report } from '../../core/attempt/index.ts';
import type { Usage } from '../../core/attempt/index.ts';
import { readJson } from './files.ts';
import { folderOf } from './folder.ts';

const maxDetailLength = 16_000;

export interface Failure {
  readonly ok: false;
  readonly fault: Fault;
  readonly detail: string;
  readonly resetsAt?: number | null;
}

export type Ending = ({ readonly ok: true; readonly result?: object } | Failure) & {
  readonly usage?: Usage | null;
  readonly thread?: string | null;
};

export const failure = (fault: Fault, ...lines: string[]): Failure => ({
  ok: false,
  fault,
  detail: lines.filter(Boolean).join('\n'),
});

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const cloneOf = ({ home, repo, branch, store }: Config): Clone => ({
  dir: layoutOf(home).clone,
  repo,
  branch,
  shared: isPostgres(store),
});

type Facts = Omit<Report<'failed'>, 'type' | 'fault' | 'detail' | 'resetsAt'>;

const factsOf = (
  attempt: string,
  { usage, thread }: Ending,
  tree: Change | null,
  durationMs: number | null,
): Facts => ({
  attempt,
  durationMs,
  usage: usage ?? null,
  thread: thread ?? null,
  base: tree?.base ?? null,
  commit: tree?.commit ?? null,
});

export const failedReport = (
  attempt: string,
  ending: Failure,
  facts: Facts = factsOf(attempt, ending, null, null),
): Report => ({
  type: 'failed',
  ...facts,
  fault: ending.fault,
  detail: ending.detail.slice(0, maxDetailLength),
  resetsAt: ending.resetsAt ?? null,
});

function reportFor({ attempt, role }: Order, ending: Ending, tree: Change | null, durationMs: number | null): Report {
  const facts = factsOf(attempt, ending, tree, durationMs);
  if (!ending.ok) return failedReport(attempt, ending, facts);
  return { type: reportOf[role], ...facts, result: ending.result } as Report;
}

const summaryOf = (ending: Ending): string => ((ending.ok ? ending.result : {}) as { summary?: string }).summary ?? '';

/** The owner, the reviewer and the next agent all read the summary, so that is where a dropped edit is named. */
function owningUp(ending: Ending, leftOut: readonly string[]): Ending {
  if (leftOut.length === 0) return ending;
  const note = `Edited but not committed, since \`workspace.setup\` or \`workspace.copy\` made them: ${listPaths(leftOut)}`;
  const noted = (text: string): string =>
    `${text.slice(0, maxDetailLength / 2)}\n\n${note}`.trim().slice(0, maxDetailLength);
  if (!ending.ok) return { ...ending, detail: noted(ending.detail) };
  return { ...ending, result: { ...ending.result, summary: noted(summaryOf(ending)) } };
}

/** A writer in a run builds on earlier phases, so it is measured against the tree that it was given. */
async function compare(
  config: Config,
  given: Change,
  made: Change,
): Promise<{ unchanged: boolean; trespass: string[] }> {
  const clone = cloneOf(config);
  const machinery = config.gates.flatMap((gate) => gate.protected);
  const [before, after, trespass] = await Promise.all([
    treeOf(clone, given.commit),
    treeOf(clone, made.commit),
    changedWithin(clone, given.commit, made.commit, machinery),
  ]);
  return { unchanged: before === after, trespass: trespass.slice(0, 100) };
}

/** Anchors whatever a writer left, however it ended, and gives the report. Call it once nothing runs any more. */
export async function conclude(
  config: Config,
  order: Order,
  ending: Ending,
  durationMs: number | null,
): Promise<Report> {
  const { start, workspace } = folderOf(config.home, order.attempt);
  const given = readJson<Change>(start);
  if (given === null || !isWriter(order.role)) return reportFor(order, ending, given, durationMs);
  let tree: Change | null = null;
  try {
    if (config.agents.some(({ id, kind }) => id === order.selection?.cli && kind === 'claude'))
      await clearPlaceholders(workspace);
    tree = await commitWorkspace(cloneOf(config), workspace, summaryOf(ending));
    const whole = owningUp(ending, await editsLeftOut(workspace));
    await share(cloneOf(config), tree);
    const report = reportFor(order, whole, tree, durationMs);
    return order.plan && report.type === 'built' ? { ...report, ...(await compare(config, given, tree)) } : report;
  } catch (error) {
    const step = tree ? 'sent to the repository, for the other seats' : 'committed';
    const lost = failure('engine-down', `The work could not be ${step}. It is in ${workspace}.`, messageOf(error));
    return reportFor(order, { ...ending, ...lost }, tree, durationMs);
  }
}
