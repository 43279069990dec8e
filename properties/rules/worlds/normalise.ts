// Makes states that will behave alike equal, so that an item may fail and be retried for ever in a finite world.
// `walks.test.ts` checks that a run comes out the same without any of this.
import { isWriter, liveAttempt, ordered, type Attempt, type Report } from '../../../core/attempt/index.ts';
import { DESK, type Desk } from '../../../core/desk/index.ts';
import { mapLeaves, NOW, type Part, type World } from '../../../core/machine/check/index.ts';
import { isMessage, type Snapshot } from '../../../core/machine/index.ts';
import type { Policy } from '../../../core/policy.ts';
import { dayOf } from '../../../core/time.ts';
import { openQuestion } from '../../../core/work/context.ts';
import { noCost } from '../../../core/attempt/cost.ts';
import type { Work, WorkSnapshot } from '../../../core/work/index.ts';
import { mayReportLate } from './runners.ts';

const wordless = { detail: '', findings: [] };

export const withContext = <C>(part: Part, context: C): Part => ({
  ...part,
  snapshot: { state: part.snapshot.state, context },
});

/** Spending is counted only up to a limit. */
export function normaliseDesk(part: Part, { budget }: Policy): Part {
  const desk = part.snapshot.context as Desk;
  const attempts = Math.min(desk.spent.attempts, budget.attempts ?? 0);
  const tokens = Math.min(desk.spent.tokens, budget.tokens ?? 0);
  return withContext(part, { ...desk, spent: { day: dayOf(NOW), attempts, tokens } });
}

/** Forgets words, costs and old attempts, and numbers the attempts that are left from 1. */
export function normaliseItem(part: Part, late: boolean): Part {
  const { state, context: work } = part.snapshot as WorkSnapshot;
  const kept = attemptsThatMatter(work, late);
  const question = openQuestion(work);
  // A diagnosis and a rollback both come back to the failure.
  const current = state === 'needs-attention' || work.next === 'inspector' || work.production.purpose === 'rollback';
  const context: Work = {
    ...work,
    attempts: kept.map((attempt, index) => ({ ...attempt, id: `${work.id}-a${index + 1}` })),
    conversation: question ? [question] : [],
    trouble: work.trouble?.reason === 'conflict' ? { ...work.trouble, ...wordless } : null,
    failure: current && work.failure ? { ...work.failure, ...wordless } : null,
    approval: work.approval && { ...work.approval, attempt: '' },
    setAside: work.setAside && {
      ...work.setAside,
      approval: work.setAside.approval && { ...work.setAside.approval, attempt: '' },
      failure: { ...work.setAside.failure!, ...wordless },
      // Whatever deploys next sets these afresh.
      production: { ...work.setAside.production, purpose: 'release', cutShort: null },
    },
    rebases: work.lane?.granted ? work.rebases : 0,
    children: work.children.map((child) => ({ ...child, cost: noCost })),
  };
  const renamed = (id: unknown): string => context.attempts[kept.findIndex((attempt) => attempt.id === id)]?.id ?? '';
  return {
    ...withContext(part, context),
    outbox: work.parent === null ? part.outbox : mapLeaves(part.outbox, (leaf, key) => (key in noCost ? 0 : leaf)),
    memories: mapLeaves(part.memories, (leaf, key) => (key === 'attempt' ? renamed(leaf) : leaf)),
  };
}

const failure = { type: 'failed', detail: '', base: null, commit: null } as Report;
const change = { type: 'built', base: 'some base', commit: 'some change', result: { summary: '' } } as Report;

/** One attempt that stands for every writer so far, one that passed the change, one that may report late, and the live one. */
function attemptsThatMatter(work: Work, late: boolean): Attempt[] {
  const over = (
    id: string,
    role: Attempt['role'],
    report: Report | null,
    claimedAt: number | null = null,
  ): Attempt => ({
    ...ordered(id, role, null, NOW),
    claimedAt,
    outcome: 'over',
    report,
  });
  const live = liveAttempt(work);
  const writers = work.attempts.filter((attempt) => attempt !== live && isWriter(attempt.role));
  const wrote = writers.some(
    (attempt) => (attempt.late ?? attempt.report)?.commit !== (attempt.late ?? attempt.report)?.base,
  );
  const passed = work.attempts.some(
    ({ outcome, report }) => outcome === 'passed' && report?.commit === work.change?.commit,
  );
  const awaited = late ? work.attempts.findLast(mayReportLate) : undefined;
  return [
    ...(writers.length > 0 ? [over('', 'builder', wrote ? change : null)] : []),
    ...(passed
      ? [
          {
            ...over('', 'checks', { type: 'checked', commit: work.change!.commit, result: {} } as Report),
            outcome: 'passed',
          },
        ]
      : []),
    ...(awaited ? [over(awaited.id, awaited.role, awaited.report && failure, NOW)] : []),
    ...(live ? [live] : []),
  ];
}

/** The tickets that still count for an item, which become 4, 3, 2 and 1. Every other of its tickets becomes 0. */
interface Tickets {
  readonly item: string;
  readonly current: readonly (number | null)[];
}

export const renumberTickets: World['renumber'] = {
  plan({ id, snapshot }): Tickets | undefined {
    if (id === DESK) return undefined;
    const { tickets, slot, lane, pull } = snapshot.context as Work;
    return { item: id, current: [tickets, slot, lane?.ticket ?? null, pull?.ticket ?? null] };
  },
  apply(part, { item, current }: Tickets) {
    const renumbered = <T>(value: T): T =>
      mapLeaves(value, (leaf, key) => {
        if (key !== 'ticket' && key !== 'tickets' && key !== 'slot') return leaf;
        return current.includes(leaf as number) ? 4 - current.indexOf(leaf as number) : 0;
      });
    if (part.id !== DESK) return part.id === item ? renumbered(part) : part;

    const desk = (part.snapshot as Snapshot<string, Desk>).context;
    const own = <T extends { item: string }>(request: T): T => (request.item === item ? renumbered(request) : request);
    const { seated, line, lane, laneLine } = desk;
    return {
      ...withContext(part, {
        ...desk,
        seated: seated.map(own),
        line: line.map(own),
        lane: lane && own(lane),
        laneLine: laneLine.map(own),
      }),
      outbox: part.outbox.map((effect) =>
        isMessage(effect) && effect.letter.id === item ? renumbered(effect) : effect,
      ),
    };
  },
};
