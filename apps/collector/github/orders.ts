// The work table's orders to git, for a project that may land by pull request.
import { GitHubError, outwaiting } from '../../../adapters/github/index.ts';
import type { Delivery } from '../../../core/engine/index.ts';
import type { WorkInput } from '../../../core/work/index.ts';
import type { Proposal } from '../../../core/work/pull/protocol.ts';
import type { ReleaseOrders } from '../../../core/work/release.ts';
import type { Edges } from '../hub.ts';
import { linkTo } from '../link.ts';
import { unpublished } from '../releases/branch.ts';
import { lookAtPull } from './look.ts';
import { merge, publish, type Order } from './publish.ts';
import { siteOf, type Site } from './site.ts';

type Carry<Data> = (data: Data, delivery: Delivery) => Promise<WorkInput>;

interface Orders {
  readonly propose: Carry<Proposal & { ticket: number }>;
  readonly integrate: Carry<ReleaseOrders['integrate']>;
  readonly push: Carry<ReleaseOrders['push']>;
}

export function landingOrders(edges: Edges): Orders {
  const { releases, settings, running } = edges;

  /** An outage or a long rate limit is thrown, to be tried again. Any other failure waits for the owner. */
  async function onSite(
    proposal: Proposal & { ticket: number },
    signal: AbortSignal,
    act: (site: Site, order: Order) => Promise<WorkInput>,
  ): Promise<WorkInput> {
    const site = siteOf(edges, signal);
    try {
      const order = { ...proposal, link: linkTo(settings.current(), proposal.item) };
      return await outwaiting(() => act(site, order), signal);
    } catch (error) {
      if (!(error instanceof GitHubError)) return unpublished(site.clone, proposal, error);
      if (error.trouble === 'outage' || error.trouble === 'rate-limited') throw error;
      return { type: 'publish-failed', ticket: proposal.ticket, detail: error.message };
    }
  }

  return {
    propose: (proposal, { signal }) =>
      onSite(proposal, signal, async (site, order) => ({ type: 'proposed', ...(await publish(site, order)) })),
    async integrate(order, { signal, stream }) {
      // After a person's squash, a rebase would find nothing left of the change. The merge must be heard of first.
      if (settings.current().github) await outwaiting(async () => lookAtPull(await running(), stream, signal), signal);
      return releases.integrate(order, signal);
    },
    push({ ticket, commit, pull }, { signal }) {
      if (!pull) return releases.push({ ticket, commit }, signal);
      return onSite({ ticket, ...pull }, signal, (site, order) => merge(site, order, settings.current().github!.merge));
    },
  };
}
