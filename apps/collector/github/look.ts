// One look at one item's pull request. The table is told only what differs from its record.
import { fetchTip, forkPoint, share } from '../../../adapters/git/index.ts';
import { isOpenOn, isUndecided, readPull, readStanding } from '../../../adapters/github/index.ts';
import { work, type Work } from '../../../core/work/index.ts';
import { differs, followsPull } from '../../../core/work/pull/guards.ts';
import type { PullFact } from '../../../core/work/pull/protocol.ts';
import type { Running } from '../hub.ts';
import { isMergedInto, mergeFact, siteOf, topicOf, type Site } from './site.ts';

async function news({ github, clone }: Site, item: Work): Promise<PullFact<'merged' | 'pull-seen'> | null> {
  const record = item.pull!;
  const pull = await readPull(github, record.number);
  if (isMergedInto(pull, clone.branch)) return mergeFact(clone, pull, item.change?.commit ?? null);

  const { ticket, head, ci, objection } = record;
  const seen = { type: 'pull-seen', ticket, head, base: null } as const;
  if (!isOpenOn(pull, clone.branch)) {
    return record.status === 'closed' ? null : { ...seen, status: 'closed', ci, ready: false, objection };
  }

  const standing = await readStanding(github, pull);
  if (pull.head.sha !== head) {
    // The API lags behind a push, so only git can tell somebody else's from Pawl's own.
    if ((await fetchTip(topicOf(clone, item.id))) !== pull.head.sha) return null;
    const base = await forkPoint(clone, pull.head.sha, await fetchTip(clone));
    await share(clone, { base, commit: pull.head.sha });
    return { ...seen, ...standing, head: pull.head.sha, base };
  }
  // While GitHub makes up its mind, an item keeps its place in line.
  return differs(isUndecided(pull) ? { ...record, ready: standing.ready } : record, standing)
    ? { ...seen, ...standing }
    : null;
}

export async function lookAtPull(hub: Running, id: string, signal: AbortSignal): Promise<void> {
  const { snapshot, revision } = (await hub.engine.read(work, id))!;
  if (!followsPull(snapshot.context)) return;
  const fact = await news(siteOf(hub, signal), snapshot.context);
  // If the item has moved on meanwhile this is refused, and the next look starts from where it then is.
  if (fact) await hub.engine.send(work, id, fact, { actor: 'system', revision });
}
