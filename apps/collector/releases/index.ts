// Carries out the work table's orders to git and production. Each is harmless on repeat, and only reports facts.
import type { Config } from '../../../adapters/config/index.ts';
import { diff, dropAnchors, receive, type Clone, type Diff } from '../../../adapters/git/index.ts';
import type { Change } from '../../../core/attempt/index.ts';
import type { ReleaseFact, ReleaseOrders } from '../../../core/work/release.ts';
import { cloneOf } from '../../runner/ending.ts';
import { integrate, push } from './branch.ts';
import { survey, verify } from './production.ts';
import { tidy } from './tidy.ts';

/** A rejection means that the same call may work later. */
type Carry<Data, Answer> = (data: Data, signal: AbortSignal) => Promise<Answer>;

export interface Releases {
  readonly integrate: Carry<ReleaseOrders['integrate'], ReleaseFact<'integrated' | 'conflicted' | 'publish-failed'>>;
  readonly push: Carry<ReleaseOrders['push'], ReleaseFact<'landed' | 'branch-moved' | 'publish-failed'>>;
  readonly survey: Carry<ReleaseOrders['survey'], ReleaseFact<'surveyed'>>;
  readonly verify: Carry<ReleaseOrders['verify'], ReleaseFact<'verified'>>;
  readonly tidy: Carry<{ readonly item: string; readonly attempts: readonly string[] }, void>;
  /** Tidies, and then lets go of the item's unlanded commits. */
  readonly discard: Releases['tidy'];
  readonly diff: (change: Change, signal?: AbortSignal) => Promise<Diff>;
}

export function releases(config: () => Config): Releases {
  const clone = (signal?: AbortSignal): Clone => ({ ...cloneOf(config()), signal });
  async function holding({ commit }: { commit: string }, signal?: AbortSignal): Promise<Clone> {
    const here = clone(signal);
    await receive(here, commit);
    return here;
  }
  return {
    integrate: async (order, signal) => integrate(await holding(order, signal), order),
    push: async (order, signal) => push(await holding(order, signal), order),
    survey: async (order, signal) => survey(config(), await holding(order, signal), order, signal),
    verify: async (order, signal) => verify(config(), await holding(order, signal), order, signal),
    tidy: async ({ attempts }, signal) => tidy(config().home, clone(signal), attempts),
    async discard({ item, attempts }, signal) {
      await tidy(config().home, clone(signal), attempts);
      await dropAnchors(clone(signal), item);
    },
    diff: async (change, signal) => diff(await holding(change, signal), change),
  };
}
