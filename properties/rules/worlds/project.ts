// A project: some items of the work table and the desk, among people, runners, git and production.
import { desk, DESK } from '../../../core/desk/index.ts';
import type { Standing, World } from '../../../core/machine/check/index.ts';
import { defaultPolicy, type Policy } from '../../../core/policy.ts';
import { work, type WorkSnapshot } from '../../../core/work/index.ts';
import { normaliseDesk, normaliseItem, renumberTickets } from './normalise.ts';
import { upkeep, arrivals, deskActions, itemActions } from './people.ts';
import { answers, otherPushes, secondAnswers, staleAnswers, submissions, untouched, type Outside } from './releases.ts';
import { attemptEvents, attemptHappenings, lateReports, staleReports, withTokens } from './runners.ts';
import type { Possibility, Topic } from './topics.ts';

export interface Project {
  readonly name: string;
  readonly topics: readonly Topic[] | 'all';
  /** Happenings that are left out although their topic is in, by their words; for one item, as `b: words`. */
  readonly except?: readonly string[];
  /** An id with a dot is an item that another creates. */
  readonly items?: readonly string[];
  readonly policy?: Partial<Policy>;
  /** How many commits somebody else may push. */
  readonly pushes?: number;
  /** How many commits of one item may land. */
  readonly landings?: number;
  readonly opening?: readonly string[];
  readonly lag?: number;
}

export function project(given: Project): World<Outside> {
  const { name, topics, except = [], items = ['a'], pushes = 0, landings = 1, opening, lag = 0 } = given;
  const policy = { ...defaultPolicy, ...given.policy };
  const has = (topic: Possibility['topic']): boolean =>
    topic === 'always' || topics === 'all' || topics.includes(topic);
  const chosen = <T extends Possibility<unknown>>(id: string, all: readonly T[]): T[] =>
    all
      .filter(({ topic, says }) => has(topic) && !except.includes(says) && !except.includes(`${id}: ${says}`))
      .map((one) => (has('tokens') ? withTokens(one) : one));

  function eventsFor({ id, snapshot }: Standing): Possibility[] {
    if (id === DESK) return chosen(id, deskActions);
    const { state, context } = snapshot as WorkSnapshot;
    if (state === 'unfiled') return id.includes('.') ? [] : chosen(id, arrivals(id));
    const stale = has('stale') ? [...staleReports(context), ...staleAnswers(context), ...secondAnswers(context)] : [];
    return chosen(id, [
      ...itemActions,
      ...attemptEvents(context),
      ...lateReports(context),
      ...upkeep(context),
      ...stale,
    ]);
  }

  function happenings({ id, snapshot }: Standing, outside: Outside): Possibility<Outside>[] {
    if (id === DESK) return otherPushes(outside);
    const { context } = snapshot as WorkSnapshot;
    return chosen(id, [...attemptHappenings(context, outside, landings), ...submissions(context, outside, landings)]);
  }

  /** An item may create only those that the world has streams for. */
  function within({ id, snapshot }: Standing): boolean {
    if (id === DESK) return true;
    const { children, links } = (snapshot as WorkSnapshot).context;
    return [...children.map((child) => child.id), ...links].every((made) => items.includes(made));
  }

  return {
    name,
    bounds: [
      `items: ${items.length}`,
      `outside pushes: ${pushes}`,
      `landings an item: ${landings}`,
      `letters overtaken: ${lag}`,
      `topics: ${[topics].flat().join(', ')}`,
    ].join('; '),
    streams: { ...Object.fromEntries(items.map((id) => [id, work])), [DESK]: desk },
    policy,
    outside: untouched(pushes),
    opening,
    lag,
    impostors: has('stale') ? ['owner', 'board'] : [],
    events: eventsFor,
    happenings,
    answers: Object.fromEntries(
      Object.entries(answers).map(([type, answer]) => [
        type,
        (order, outside, id) => chosen(id, answer(order as never, outside)),
      ]),
    ),
    normalise: (part) => (part.id === DESK ? normaliseDesk(part, policy) : normaliseItem(part, has('late'))),
    renumber: renumberTickets,
    ended: ({ id, snapshot }) => id === DESK || ['unfiled', 'resolved', 'cancelled'].includes(snapshot.state),
    within,
    describe,
  };
}

/** The state, and with it the reason, the kind of ending, the role at work or the cause of a wait. */
function describe({ id, snapshot }: Standing): string {
  if (id === DESK) return snapshot.state;
  const { state, context } = snapshot as WorkSnapshot;
  const more: Partial<Record<string, string>> = {
    'needs-attention': context.failure?.reason,
    resolved: context.resolution?.kind,
    dispatching: context.next,
    running: context.next,
  };
  return [state, more[state], context.wait?.why, context.paused && 'paused'].filter(Boolean).join(' ');
}
