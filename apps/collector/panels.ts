// What `GET /state` holds. A panel is set up once, and then read for each request.
import { isDeepStrictEqual } from 'node:util';
import { pollPlans, type HarnessPlans } from '../../adapters/control/plans.ts';
import { desk, spentOn } from '../../core/desk/index.ts';
import type { Stream } from '../../core/engine/index.ts';
import { actionsOf } from '../../core/item/index.ts';
import type { Action } from '../../core/item/index.ts';
import { OWN_HARNESS, type RunSnapshot } from '../../core/run/index.ts';
import { gitHubPanel } from './github/poll.ts';
import type { Hub } from './hub.ts';
import { showFindings, showLadder, showMonitors } from './monitors/panel.ts';
import { showSeats } from './seats/word.ts';
import { readDesk } from './tables/desk.ts';

export type Panel = (hub: Hub) => (actor: string) => unknown;

export const deskActions = ({ settings }: Hub, { snapshot }: Stream, actor: string): Action[] =>
  actionsOf(desk, snapshot, { actor, at: Date.now(), policy: settings.policy() }, ['lift-hold']);

export interface DeskView {
  readonly id: string;
  readonly state: string;
  readonly revision: number;
  readonly actions: readonly Action[];
  readonly slots: { readonly total: number; readonly holders: readonly string[] };
  readonly line: readonly { readonly item: string; readonly why: string | null; readonly until: number | null }[];
  readonly lane: { readonly holder: string | null; readonly line: readonly string[] };
  /** Releases are held after a rollback, until the owner lifts the hold. */
  readonly hold: boolean;
  readonly limitedAccounts: readonly { readonly account: string; readonly until: number }[];
  /** For the UTC day. A limit of null is none. */
  readonly budget: Record<'attempts' | 'tokens', { readonly used: number; readonly limit: number | null }>;
  readonly lastVerified: string | null;
}

export async function showDesk(hub: Hub, actor: string): Promise<DeskView> {
  const stream = await readDesk(hub);
  const { state, context } = stream.snapshot;
  const { slots, budget } = hub.settings.policy();
  const now = Date.now();
  const spent = spentOn(context, now);
  return {
    id: stream.id,
    state,
    revision: stream.revision,
    actions: deskActions(hub, stream, actor),
    slots: { total: slots, holders: context.seated.map(({ item }) => item) },
    line: context.line.map(({ item, wait }) => ({ item, why: wait?.why ?? null, until: wait?.until ?? null })),
    lane: { holder: context.lane?.item ?? null, line: context.laneLine.map(({ item }) => item) },
    hold: deskActions(hub, stream, 'owner').some(({ name }) => name === 'lift-hold'),
    limitedAccounts: context.closed.filter(({ until }) => until > now),
    budget: {
      attempts: { used: spent.attempts, limit: budget.attempts },
      tokens: { used: spent.tokens, limit: budget.tokens },
    },
    lastVerified: context.lastVerified,
  };
}

/** This Pawl's own runs, in the shape of a harness's. A project that has none has no entry. */
async function ownPlans(store: Hub['store']): Promise<HarnessPlans[]> {
  const { streams } = await store.list({ kind: 'run', archived: false, limit: 1_000 });
  const runs = streams.map(({ id, snapshot }) => {
    const { state, context } = snapshot as RunSnapshot;
    return { runId: id, owner: context.by, state, title: context.title };
  });
  return runs.length > 0 ? [{ harness: OWN_HARNESS, runs, updatedAt: Date.now(), stale: false, error: null }] : [];
}

const plans: Panel = ({ settings, store, feed, defer }) => {
  const options = { onChange: () => feed.publish({ type: 'panels' }) };
  let { harnesses } = settings.current();
  let poller = pollPlans(harnesses, options);
  settings.onChange(() => {
    if (isDeepStrictEqual(harnesses, settings.current().harnesses)) return;
    ({ harnesses } = settings.current());
    void poller.close();
    poller = pollPlans(harnesses, options);
  });
  defer(() => poller.close());
  return async () => [...(await ownPlans(store)), ...poller.snapshot()];
};

const config: Panel = ({ settings, feed, report }) => {
  settings.onChange(() => {
    const problem = settings.problem();
    if (problem) report(problem, 'reading the config, so the last good one stays in force');
    feed.publish({ type: 'panels' });
  });
  return () => {
    const problem = settings.problem();
    return { problem: problem && { code: problem.code, detail: problem.message } };
  };
};

export const panels: Readonly<Record<string, Panel>> = {
  desk: (hub) => (actor) => showDesk(hub, actor),
  counts: (hub) => () => hub.store.counts(),
  kanboard: (hub) => () => hub.cards?.board.status() ?? null,
  monitors: (hub) => () => showMonitors(hub),
  findings: (hub) => () => showFindings(hub),
  ladder: (hub) => (actor) => showLadder(hub, actor),
  github: gitHubPanel,
  seats: (hub) => () => showSeats(hub),
  plans,
  config,
};
