// GitHub is asked, so that the collector needs no public address.
import { GitHubError } from '../../../adapters/github/index.ts';
import type { Stream } from '../../../core/engine/index.ts';
import { isTerminal } from '../../../core/machine/index.ts';
import { work, type WorkSnapshot } from '../../../core/work/index.ts';
import { followsPull } from '../../../core/work/pull/guards.ts';
import { messageOf } from '../../runner/ending.ts';
import type { Hub } from '../hub.ts';
import { keepRounds, type Round } from '../monitors/rounds.ts';
import type { Panel } from '../panels.ts';
import { forgeProblem } from '../seats/word.ts';
import type { GitHubSettings } from './forge.ts';
import { fileIssues } from './issues.ts';
import { lookAtPull } from './look.ts';

/** The open items that have a pull request. The store is read once, when they are first wanted. */
function followed({ store, engine, defer }: Hub): () => Promise<string[]> {
  const ids = new Set<string>();
  const heardOf = new Set<string>();
  let loaded = false;

  function note({ id, machine, snapshot }: Stream): void {
    if (machine !== work.name) return;
    const { state, context } = snapshot as WorkSnapshot;
    if (followsPull(context) && !isTerminal(work.table.states[state]!)) ids.add(id);
    else ids.delete(id);
  }

  defer(engine.subscribe(({ stream }) => note(stream)));
  return async () => {
    if (!loaded) {
      // What is committed during the read is newer than what the read gives.
      const stop = engine.subscribe(({ stream }) => void heardOf.add(stream.id));
      const { streams } = await store.list({ open: true, limit: Number.MAX_SAFE_INTEGER - 1 }).finally(stop);
      streams.filter(({ id }) => !heardOf.has(id)).forEach(note);
      loaded = true;
    }
    return [...ids];
  };
}

/** Trouble with one pull request holds up no other. Trouble with GitHub ends the round. */
async function inTurn(tasks: readonly (() => Promise<void>)[], signal: AbortSignal): Promise<void> {
  const failures: unknown[] = [];
  for (const task of tasks) {
    signal.throwIfAborted();
    await task().catch((error: unknown) => {
      if (error instanceof GitHubError && error.trouble !== 'refused') throw error;
      failures.push(error);
    });
  }
  if (failures.length > 0) throw failures[0];
}

export function pollGitHub(hub: Hub): void {
  const { settings, forge, feed, report } = hub;
  const pulls = followed(hub);
  const filed = new Set<string>();

  function tell(error: unknown): void {
    const detail = error === null ? undefined : messageOf(error);
    if (detail === forge.problem?.detail) return;
    if (detail !== undefined) report(error, 'polling GitHub');
    forge.problem = detail === undefined ? null : { detail, since: forge.problem?.since ?? Date.now() };
    feed.publish({ type: 'panels' });
  }

  const roundFor = (github: GitHubSettings): Round => ({
    name: 'github',
    setting: github,
    everyMs: github.poll,
    tell,
    async run(signal) {
      const { label } = github;
      const looks = (await pulls()).map((id) => () => lookAtPull(hub, id, signal));
      await inTurn(label ? [...looks, () => fileIssues(hub, forge.client(signal), label, filed)] : looks, signal);
    },
  });

  keepRounds(hub, () => {
    const { github } = settings.current();
    return github ? [roundFor(github)] : [];
  });
}

export const gitHubPanel: Panel = (hub) => () => {
  const { github } = hub.settings.current();
  return github ? { repo: github.repo, problem: forgeProblem(hub) } : null;
};
