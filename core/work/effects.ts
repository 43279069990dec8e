// What the work table orders. An effect is data: the engine stores it with the snapshot, and an adapter carries it out.
import { accountOf, isAgent, isWriter, liveAttempt, type Change, type Order, type Task } from '../attempt/index.ts';
import { attemptEffects, attemptsOf } from '../attempt/protocol.ts';
import { toDesk } from '../desk/protocol.ts';
import type { Letter } from '../machine/index.ts';
import type { Work } from './context.ts';
import { toWork, type WorkEvent } from './events.ts';
import { filingOf, priorities } from './filing.ts';
import { gateEffects } from './gate/repair.ts';
import { monitoredEffects } from './monitored/effects.ts';
import { proposalOf } from './pull/updates.ts';
import type { ReleaseOrders } from './release.ts';
import { selectionFor } from './updates/attempts.ts';

const command = <Data>(
  target: string,
  data: (work: Work, event: WorkEvent) => Data,
): { target: string; data: typeof data } => ({
  target,
  data,
});

const attempts = { ...attemptEffects, launch: command('runner', orderOf), discard: command('workspaces', attemptsOf) };

const releases = {
  integrate: command('git', ({ tickets, change }): ReleaseOrders['integrate'] => ({ ticket: tickets, ...change! })),
  propose: command('git', (work) => ({ ticket: work.tickets, ...proposalOf(work) })),
  push: command('git', (work, { policy }): ReleaseOrders['push'] => ({
    ticket: work.tickets,
    commit: work.approval!.commit,
    ...(policy.land === 'pull-request' && { pull: proposalOf(work) }),
  })),
  survey: command('production', ({ tickets, production }): ReleaseOrders['survey'] => ({
    ticket: tickets,
    commit: production.target!,
    lastVerified: production.purpose === 'forced' ? null : production.lastVerified,
  })),
  verify: command('production', ({ tickets, production }, { policy }): ReleaseOrders['verify'] => ({
    ticket: tickets,
    commit: production.target!,
    ...(policy.release === 'merge' && { orLater: true }),
  })),
};

const desk = {
  askForSlot: { letters: askForSlot },
  askForLane: {
    letters: ({ id, lane, production }: Work) =>
      toDesk({ type: 'lane-wanted', item: id, ticket: lane!.ticket, rollback: production.purpose === 'rollback' }),
  },
  freeLane: { letters: ({ id }: Work) => toDesk({ type: 'lane-freed', item: id }) },
  liftHold: { letters: () => toDesk({ type: 'lift-hold' }) },
  announceLive: { letters: ({ production }: Work) => toDesk({ type: 'release-verified', commit: production.target! }) },
};

const family = {
  reconsider: {
    letters: ({ id, children }: Work) => (children.length > 0 ? [toWork(id, { type: 'reconsider' })] : []),
  },
  askToDrop: { letters: ({ id, parent }: Work) => [toWork(parent!, { type: 'dependency-dropped', child: id })] },
  askToReplace: {
    letters: ({ id, parent }: Work, { title, description }: WorkEvent<'replace'>) => [
      toWork(parent!, { type: 'dependency-replaced', child: id, title, description }),
    ],
  },
  fileIntent: { letters: fileIntent },
};

export const effects = { ...attempts, ...releases, ...desk, ...family, ...monitoredEffects, ...gateEffects };

function orderOf(work: Work): Order {
  const { id, role, selection } = liveAttempt(work)!;
  const change = changeFor(work);
  // A conflict is mended on the branch as it now is. Other repairs stay on the base that was reviewed.
  const base = isWriter(role) && work.trouble?.reason === 'conflict' ? null : (change?.base ?? null);
  return {
    attempt: id,
    item: work.id,
    role,
    selection,
    base,
    change,
    task: taskOf(work),
    ...(work.gate && { mends: work.gate.name }),
  };
}

function changeFor(work: Work): Change | null {
  const { target } = work.production;
  return ['deploy', 'install'].includes(liveAttempt(work)!.role) ? { base: target!, commit: target! } : work.change;
}

function taskOf({ filing, conversation, attempts: all, trouble, failure, next, plainBrief, monitored }: Work): Task {
  const built = all.findLast(({ report }) => report?.type === 'built')?.report;
  const wrong = next === 'inspector' ? failure : trouble;
  const untrusted = [...(monitored?.signals ?? []).map(({ excerpt }) => excerpt), wrong?.untrusted ?? ''];
  return {
    title: filing.title,
    description: filing.description,
    acceptance: filing.acceptance,
    conversation,
    summary: built?.type === 'built' ? built.result.summary : null,
    trouble: wrong && { reason: wrong.reason, detail: wrong.detail, findings: wrong.findings },
    untrusted: untrusted.join('\n\n').trim() || null,
    plain: plainBrief,
  };
}

function askForSlot(work: Work, { policy }: WorkEvent): Letter[] {
  const selection = selectionFor(work, work.next, policy);
  return toDesk({
    type: 'slot-wanted',
    item: work.id,
    ticket: work.slot!,
    rank: rankOf(work),
    metered: isAgent(work.next),
    urgent: work.monitored !== null,
    account: selection && accountOf(selection),
  });
}

/** The lane's holder goes first, since every release waits on it. Then fixes by severity, then priority. */
function rankOf({ lane, monitored, filing, change }: Work): number {
  if (lane !== null) return 0;
  if (monitored !== null) return 10 - monitored.severity;
  // Within a priority, finishing comes before starting.
  return 100 + 10 * priorities.indexOf(filing.priority ?? 'P2') + (change === null ? 1 : 0);
}

function fileIntent({ id, filing, resolution, links }: Work, event: WorkEvent<'create-intent'>): Letter[] {
  const intent = filingOf({
    kind: 'intent',
    title: event.title ?? filing.title,
    description: event.description ?? resolution?.evidence ?? '',
    priority: filing.priority,
    source: { kind: 'research', ref: id, details: {} },
  });
  return links.map((link) => toWork(link, { type: 'file', id: link, filing: intent, gaps: [], idea: false }));
}
