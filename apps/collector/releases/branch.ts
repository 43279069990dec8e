import {
  contains,
  fetchTip,
  GitError,
  land,
  listPaths,
  rebase,
  refOf,
  share,
  type Clone,
} from '../../../adapters/git/index.ts';
import type { ReleaseFact, ReleaseOrders } from '../../../core/work/release.ts';

const MAX_CAUSE_CHARS = 12_000;

/** A lasting failure is a fact, and a passing one is thrown so that it is tried again. Both say where the work is. */
export function unpublished(
  clone: Clone,
  { ticket, commit }: ReleaseOrders['push'],
  error: unknown,
): ReleaseFact<'publish-failed'> {
  if (!(error instanceof GitError)) throw error;
  const detail = `${error.message.slice(0, MAX_CAUSE_CHARS)}\nThe work is kept at ${refOf(commit)} in ${clone.dir}.`;
  if (error.transient) throw new Error(detail, { cause: error });
  return { type: 'publish-failed', ticket, detail };
}

export async function integrate(
  clone: Clone,
  order: ReleaseOrders['integrate'],
): Promise<ReleaseFact<'integrated' | 'conflicted' | 'publish-failed'>> {
  const { ticket } = order;
  try {
    const tip = await fetchTip(clone);
    const onto = tip === order.base || (await contains(clone, tip, order.commit)) ? order.base : tip;
    const { base, commit, conflicts } = await rebase(clone, order, onto);
    if (conflicts.length === 0 && commit !== order.commit) await share(clone, { base, commit });
    if (conflicts.length === 0) return { type: 'integrated', ticket, base, commit };
    const paths = listPaths(conflicts).slice(0, MAX_CAUSE_CHARS);
    return {
      type: 'conflicted',
      ticket,
      detail: `The change conflicts with "${clone.branch}" at ${tip}, in: ${paths}`,
    };
  } catch (error) {
    return unpublished(clone, order, error);
  }
}

export async function push(
  clone: Clone,
  order: ReleaseOrders['push'],
): Promise<ReleaseFact<'landed' | 'branch-moved' | 'publish-failed'>> {
  const { ticket, commit } = order;
  try {
    return (await land(clone, commit)) === 'landed'
      ? { type: 'landed', ticket, commit }
      : { type: 'branch-moved', ticket };
  } catch (error) {
    return unpublished(clone, order, error);
  }
}
