// The owner takes an item's work into their own hands, and hands it back to be judged like anyone's.
import { join } from 'node:path';
import { layoutOf } from '../../adapters/config/index.ts';
import {
  fetchTip,
  hasCheckout,
  listPaths,
  openCheckout,
  rebase,
  receive,
  share,
  submission,
} from '../../adapters/git/index.ts';
import type { Clone, Rebased } from '../../adapters/git/index.ts';
import type { Stream } from '../../core/engine/index.ts';
import { unlandedWork, work, type WorkSnapshot } from '../../core/work/index.ts';
import { cloneOf } from '../runner/ending.ts';
import type { Hub } from './hub.ts';
import { findItem } from './items.ts';
import { Problem, refused } from './problem.ts';

export interface Checkout {
  readonly path: string;
  /** False if the item's work has changed since the checkout was made. */
  readonly current: boolean;
  /** Files in which the work conflicts with the branch. */
  readonly conflicts: readonly string[];
}

interface InHand {
  readonly stream: Stream<WorkSnapshot>;
  readonly clone: Clone;
  readonly path: string;
}

async function inHand(hub: Hub, id: string): Promise<InHand> {
  const stream = await findItem(hub, id);
  if (stream.machine !== work.name) throw new Problem(409, 'no-work', `${id} is not an incident or an intent.`);
  const config = hub.settings.current();
  const path = join(layoutOf(config.home).checkouts, id);
  return { stream: stream as Stream<WorkSnapshot>, clone: cloneOf(config), path };
}

/** The item's work, or the tip if it has none. Work that conflicts with the branch is put on it, markers and all. */
async function startOf({ stream, clone }: InHand): Promise<Rebased> {
  const { change, conflicting } = unlandedWork(stream.snapshot);
  if (change) await receive(clone, change.commit);
  if (change && !conflicting) return { ...change, conflicts: [] };
  const tip = await fetchTip(clone);
  return change ? rebase(clone, change, tip) : { base: tip, commit: tip, conflicts: [] };
}

export async function checkOut(hub: Hub, id: string): Promise<Checkout> {
  const hand = await inHand(hub, id);
  const { commit, conflicts } = await startOf(hand);
  const owner = { item: id, title: hand.stream.snapshot.context.filing.title };
  const current = await openCheckout(hand.clone, hand.path, owner, commit, hub.settings.current().workspace.copy);
  return { path: hand.path, current, conflicts: current ? conflicts : [] };
}

export async function submit(hub: Hub, id: string, actor: string): Promise<Stream> {
  const hand = await inHand(hub, id);
  const { stream, clone, path } = hand;
  if (!hasCheckout(path)) throw new Problem(409, 'no-checkout', `${id} has not been checked out.`);
  const edits = await submission(clone, path, await startOf(hand));
  if (!edits) throw new Problem(409, 'no-edits', `There are no new edits in ${path}.`);
  const { base, commit, conflicts } = edits;
  if (conflicts.length > 0) {
    const advice = `Resolve any markers in ${path}. If it is out of date, move it away and check out again.`;
    throw new Problem(
      409,
      'conflict',
      `Nothing was submitted. There are conflicts in: ${listPaths(conflicts)}. ${advice}`,
    );
  }
  await share(clone, edits);
  const sent = await hub.engine.send(work, id, { type: 'submit', base, commit }, { actor, revision: stream.revision });
  if (!sent.ok) throw refused(sent);
  await edits.accept();
  return sent.stream;
}
