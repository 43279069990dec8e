// Opening an item's pull request, and merging it. Each looks before it acts, so a repeat is harmless.
import { setTimeout as sleep } from 'node:timers/promises';
import { contains, fetchTip, findTip, isOwn, receive, replaceTip } from '../../../adapters/git/index.ts';
import * as gh from '../../../adapters/github/index.ts';
import type { Proposal, PullFact } from '../../../core/work/pull/protocol.ts';
import type { ReleaseFact } from '../../../core/work/release.ts';
import { oneLine } from '../../../core/untrusted.ts';
import { isMergedInto, mergeFact, topicOf, type Site } from './site.ts';

export type Order = Proposal & { readonly ticket: number; /** The item's page. */ readonly link: string };
type Place = Omit<PullFact<'proposed'>, 'type'>;

const MAX_TITLE_CHARS = 256;
const SETTLE_PAUSES_MS = [250, 500, 1_000, 2_000, 4_000];

const placeOf = ({ ticket }: Order, { number, html_url }: gh.ListedPull, head: string): Place => ({
  ticket,
  number,
  url: html_url,
  head,
});

const bodyOf = ({ item, link, description, commit, verdict }: Order): string =>
  [
    `Made by Pawl for [${item}](${link}).`,
    ...(description.trim() ? ['### Brief', gh.quoted(description)] : []),
    '### Verdict',
    `Pawl's reviewer approved ${commit}. A push to this branch voids that approval.`,
    ...(verdict.trim() ? [gh.quoted(verdict)] : []),
  ].join('\n\n');

/** The item's pull request, also where the answer that named it was lost. */
function ownAmong(
  pulls: readonly gh.ListedPull[],
  { known, commit }: Order,
  branch: string,
): gh.ListedPull | undefined {
  return pulls.find((pull) =>
    isMergedInto(pull, branch) ? pull.number === known?.number || pull.head.sha === commit : pull.merged_at === null,
  );
}

/**
 * Makes the pull request show the change. Where somebody has merged it or pushed to it meanwhile, it is left alone and
 * the head that Pawl last knew is reported, so that the next poll finds what they did.
 */
export async function publish({ github, clone }: Site, order: Order): Promise<Place> {
  const { commit, known } = order;
  const topic = topicOf(clone, order.item);
  const pulls = await gh.pullsFrom(github, topic.branch);
  const pull = ownAmong(pulls, order, clone.branch);
  if (pull?.merged_at) return placeOf(order, pull, known?.head ?? commit);

  const tip = await findTip(topic);
  for (const needed of tip === null ? [commit] : [commit, tip]) await receive(clone, needed);
  const spent = pulls.some(({ merged_at, head }) => merged_at !== null && head.sha === tip);
  const ours = tip === null || tip === known?.head || spent || (await isOwn(clone, tip));
  if (!ours && !pull) {
    throw new gh.GitHubError('refused', `The branch "${topic.branch}" holds commits that are not Pawl's. Rename it.`);
  }
  if (pull?.state === 'closed') {
    // GitHub reopens a pull request only while its branch is where it was when it closed.
    if (ours && tip !== pull.head.sha) await replaceTip(topic, tip, pull.head.sha);
    await gh.updatePull(github, pull.number, { state: 'open' });
  }
  if (pull && !ours) return placeOf(order, pull, known?.head ?? commit);

  const from = pull?.state === 'closed' ? pull.head.sha : tip;
  if (from !== commit) await replaceTip(topic, from, commit);
  const content = { title: oneLine(order.title).slice(0, MAX_TITLE_CHARS), body: bodyOf(order), base: clone.branch };
  const shown = pull ? gh.updatePull(github, pull.number, content) : gh.openPull(github, topic.branch, content);
  return placeOf(order, await shown, commit);
}

/** GitHub takes a moment to see a push, and to work out whether the result can be merged. */
async function settled({ github, clone }: Site, number: number, head: string): Promise<gh.PullRequest> {
  let pull = await gh.readPull(github, number);
  for (const pause of SETTLE_PAUSES_MS) {
    if (pull.state === 'closed' || (pull.head.sha === head && !gh.isUndecided(pull))) break;
    await sleep(pause, undefined, { signal: clone.signal });
    pull = await gh.readPull(github, number);
  }
  return pull;
}

/** Merges only the reviewed head, onto the base that it was reviewed on, and only as things stand this moment. */
export async function merge(
  site: Site,
  order: Order,
  method: gh.MergeMethod,
): Promise<PullFact<'merged' | 'merge-deferred'> | ReleaseFact<'landed' | 'branch-moved'>> {
  const { github, clone } = site;
  const { ticket, known, commit, base } = order;
  if (known === null) return { type: 'merge-deferred', ...(await publish(site, order)) };

  let pull = await gh.readPull(github, known.number);
  const rebased = known.head !== commit && gh.isOpenOn(pull, clone.branch);
  const place = rebased ? await publish(site, order) : placeOf(order, pull, known.head);
  const deferred = { type: 'merge-deferred', ...place } as const;
  // Only a deferral tells the item of a new head.
  const moved = rebased ? deferred : ({ type: 'branch-moved', ticket } as const);
  if (place.head === commit && (rebased || gh.isUndecided(pull))) pull = await settled(site, known.number, commit);

  if (isMergedInto(pull, clone.branch)) return mergeFact(clone, pull, commit);
  if (!gh.isOpenOn(pull, clone.branch) || pull.head.sha !== commit) return deferred;
  const { ready } = await gh.readStanding(github, pull);
  const tip = await fetchTip(clone);
  // The commit itself was pushed to the branch, and GitHub has yet to notice. No rebase would change that.
  if (await contains(clone, tip, commit)) return { type: 'landed', ticket, commit };
  if (tip !== base) return moved;
  if (!ready || gh.needsRebase(pull)) return deferred;
  try {
    const merged = await gh.mergePull(github, pull.number, commit, method).catch(gh.ifRefused([409], null));
    return merged === null ? deferred : await mergeFact(clone, { ...pull, merge_commit_sha: merged }, commit);
  } catch (error) {
    if (error instanceof gh.GitHubError && error.status === 405 && (await fetchTip(clone)) !== base) return moved;
    throw error;
  }
}
