// What GitHub is told when an item ends: its pull request is closed if it was never merged, and its issue hears how.
import { commentOnce, GitHubError, quoted, pullsFrom, readPull, updatePull } from '../../../adapters/github/index.ts';
import { desk } from '../../../core/desk/index.ts';
import type { Change, Handler, Observer } from '../../../core/engine/index.ts';
import { isTerminal, type Command, type Input, type Snapshot } from '../../../core/machine/index.ts';
import { displayOf } from '../../../core/work/display.ts';
import { work, type WorkSnapshot } from '../../../core/work/index.ts';
import type { PullFact } from '../../../core/work/pull/protocol.ts';
import type { Edges } from '../hub.ts';
import { ISSUE_SOURCE } from './issues.ts';
import { isMergedInto, mergeFact, siteOf, topicOf, type Site } from './site.ts';

interface Closing {
  readonly item: string;
  readonly own: string | null;
}

interface Outcome {
  readonly repo: string;
  readonly number: number;
  readonly item: string;
  readonly text: string;
}

const isOver = ({ state }: Snapshot): boolean => isTerminal(work.table.states[state as WorkSnapshot['state']]!);

function outcomeOf(snapshot: WorkSnapshot): Outcome {
  const { id, filing, pull } = snapshot.context;
  const { repo, number } = filing.source.details as Pick<Outcome, 'repo' | 'number'>;
  const { goal, explanation } = displayOf(snapshot, desk.initial.context);
  const text = `Pawl's item ${id} is ${goal}${pull?.merged ? `, by #${pull.number}` : ''}.\n\n${quoted(explanation)}`;
  return { repo, number, item: id, text };
}

function commands({ before, stream }: Change): Command[] {
  if (stream.machine !== work.name || isOver(before) || !isOver(stream.snapshot)) return [];
  const snapshot = stream.snapshot as WorkSnapshot;
  const { id, pull, filing, change, failure } = snapshot.context;
  // A pull request may have been opened although the answer never came.
  const unsure = failure?.reason === 'publish-failed';
  const order = (type: string, data: unknown): Command[] => [{ type, target: 'github', data }];
  return [
    ...((pull && !pull.merged) || unsure ? order('close-pull', { item: id, own: change?.commit ?? null }) : []),
    ...(filing.source.kind === ISSUE_SOURCE ? order('report-outcome', outcomeOf(snapshot)) : []),
  ];
}

/** If a person has just merged it, the item is told: landing is final, even for one that has ended. */
async function closePull({ github, clone }: Site, { item, own }: Closing): Promise<PullFact<'merged'> | void> {
  const [pull] = await pullsFrom(github, topicOf(clone, item).branch);
  if (pull && isMergedInto(pull, clone.branch)) return mergeFact(clone, await readPull(github, pull.number), own);
  if (pull?.state === 'open') await updatePull(github, pull.number, { state: 'closed' });
}

async function reportOutcome({ github }: Site, { repo, number, item, text }: Outcome): Promise<void> {
  // In another repository, that number is somebody else's issue.
  if (repo.toLowerCase() === github.repo.toLowerCase()) await commentOnce(github, number, item, text);
}

export function tellEndings(edges: Edges): Observer {
  const { settings, report } = edges;
  /** It outlasts an outage and an expired token. A refusal, as for an issue that was deleted, is final. */
  const patiently = <Data>(act: (site: Site, data: Data) => Promise<Input | void>): Handler<Data> => ({
    retries: Infinity,
    async run(data, { signal, stream }) {
      if (!settings.current().github) return;
      return act(siteOf(edges, signal), data).catch((error: unknown) => {
        if (!(error instanceof GitHubError && error.trouble === 'refused')) throw error;
        report(error, `telling GitHub that ${stream} has ended`);
      });
    },
  });
  return { commands, handlers: { 'close-pull': patiently(closePull), 'report-outcome': patiently(reportOutcome) } };
}
