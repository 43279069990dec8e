// `limits-hold`: slots, the lane and every budget are never exceeded, and never leak.
import { isAgent, liveAttempt, tokensOf } from '../../core/attempt/index.ts';
import { desk, type Desk, type DeskEvent } from '../../core/desk/index.ts';
import { ruleFor, type Rule, type Step } from '../../core/machine/check/index.ts';
import { isMessage, type Snapshot } from '../../core/machine/index.ts';
import type { Policy } from '../../core/policy.ts';
import { DAY_MS, dayOf } from '../../core/time.ts';
import { work, type WorkEvent, type WorkSnapshot } from '../../core/work/index.ts';
import { deskAmong, isReport, itemsAmong, ordered, sent } from './trace.ts';

const name = 'limits-hold';

interface Occupants {
  readonly items: readonly string[];
  /** The highest limit so far: lowering one takes back nothing that was granted. */
  readonly most: number;
}

/** At most so many items may be in some condition at once. */
function atMost(limit: (policy: Policy) => number, doing: string, is: (item: WorkSnapshot) => boolean): Rule {
  const rule: Rule<Occupants, WorkSnapshot, WorkEvent> = {
    name,
    shared: true,
    memory: { items: [], most: 0 },
    remember(memory, { machine, stream, event, after }) {
      if (machine.name === 'desk')
        return limit(event.policy) > memory.most ? { ...memory, most: limit(event.policy) } : memory;
      const { items } = memory;
      if (machine.name !== 'work' || is(after) === items.includes(stream)) return memory;
      return { ...memory, items: is(after) ? [...items, stream].sort() : items.filter((item) => item !== stream) };
    },
    always: ({ machine, stream, after }, { items, most }) =>
      machine.name === 'work' &&
      is(after) &&
      !items.includes(stream) &&
      items.length >= most &&
      `${stream} is ${doing}, beside ${items.length} more, and the limit is ${most}.`,
  };
  return rule;
}

const isWorking = ({ context }: WorkSnapshot): boolean => isAgent(liveAttempt(context)?.role ?? 'deploy');

const isReleasing = ({ state, context }: WorkSnapshot): boolean =>
  ['integrating', 'landing', 'deploying'].includes(state) || context.lane?.granted === true;

/** Where merging deploys, there is no deploy of Pawl's for the lane to protect. */
const verifiesInTheLane = ruleFor(work, {
  name,
  always: (step) =>
    ordered(step, 'verify') &&
    step.event.policy.release !== 'merge' &&
    !step.after.context.lane?.granted &&
    'A deploy is verified outside the lane.',
});

const allowances = ruleFor(work, {
  name,
  always(step) {
    const { event, before, after } = step;
    const role = ordered(step, 'launch')?.role;
    if (role && isAgent(role) && event.type !== 'slot-granted') return `The ${role} starts without asking the desk.`;
    if (!step.refusal && isReport(event) && tokensOf(event.usage) && !sent(step, 'tokens-spent'))
      return 'Tokens go uncounted.';
    const limits = { repairs: event.policy.repairs, escalations: event.policy.escalation.length, rebases: 2 };
    const over = (['repairs', 'escalations', 'rebases'] as const).find(
      (kind) => after.context[kind] > before.context[kind] && after.context[kind] > limits[kind],
    );
    return over && `It has more ${over} than are allowed.`;
  },
});

type DeskStep = Step<Snapshot<string, Desk>, DeskEvent>;

function seatedBy({ effects, after }: DeskStep): Desk['seated'] {
  const told = effects.filter(isMessage).filter(({ letter }) => letter.event.type === 'slot-granted');
  return after.context.seated.filter(({ item }) => told.some(({ letter }) => letter.id === item));
}

interface Day {
  readonly endsAt: number;
  readonly attempts: number;
  readonly tokens: number;
}

/** Only what has a limit is counted. But once counting has begun, a new day starts afresh even while there is none. */
function dayAfter(day: Day, step: DeskStep): Day {
  const { event } = step;
  const { budget } = event.policy;
  const today = event.at < day.endsAt ? day : { endsAt: (dayOf(event.at) + 1) * DAY_MS, attempts: 0, tokens: 0 };
  if (budget.attempts === null && budget.tokens === null) return day.endsAt === 0 ? day : today;
  const attempts = budget.attempts === null ? 0 : seatedBy(step).filter(({ metered }) => metered).length;
  const tokens = budget.tokens !== null && event.type === 'tokens-spent' ? event.tokens : 0;
  return { ...today, attempts: today.attempts + attempts, tokens: today.tokens + tokens };
}

const dailyBudget = ruleFor(desk, {
  name,
  memory: { endsAt: 0, attempts: 0, tokens: 0 } as Day,
  remember: dayAfter,
  always(step, day) {
    if (!seatedBy(step).some(({ metered }) => metered)) return null;
    const { attempts, tokens } = dayAfter(day, step);
    const { budget } = step.event.policy;
    const over = attempts > (budget.attempts ?? Infinity) || tokens >= (budget.tokens ?? Infinity);
    return over && 'An agent is given a slot although the daily budget is spent.';
  },
});

type Closures = Readonly<Record<string, number>>;

function closuresAfter(closures: Closures, { event }: DeskStep): Closures {
  if (event.type === 'reopen-accounts') return {};
  const told = event.type === 'account-limited' && {
    [event.account]: Math.max(event.until, closures[event.account] ?? 0),
  };
  return Object.fromEntries(Object.entries({ ...closures, ...told }).filter(([, until]) => until > event.at));
}

const accounts = ruleFor(desk, {
  name,
  memory: {} as Closures,
  remember: closuresAfter,
  always(step, closures) {
    const seated = seatedBy(step).find(({ account }) => account !== null && account in closuresAfter(closures, step));
    return seated && `${seated.item} is given a slot on ${seated.account}, which is rate limited.`;
  },
});

const aboutReleases = new Set(['lane-wanted', 'lane-freed', 'lift-hold', 'release-verified']);

const nothingLeaks = ruleFor(desk, {
  name,
  /** How many slots the desk had when it last shared them out. News of releases is no occasion for that. */
  memory: 0,
  remember: (slots, { event }) => (aboutReleases.has(event.type) ? slots : event.policy.slots),
  atRest({ snapshot: { context } }, all, slots) {
    const { seated, line, lane, laneLine } = context;
    const item = (id: string): WorkSnapshot | undefined => itemsAmong(all).find((other) => other.id === id)?.snapshot;
    const idle = seated.find((request) => request.machine === 'work' && !liveAttempt(item(request.item)!.context));
    if (idle) return `${idle.item} keeps a slot, and has nothing at work.`;
    if (lane?.machine === 'work' && !item(lane.item)!.context.lane?.granted)
      return `${lane.item} keeps the lane, unawares.`;
    const waiting = line.find(({ wait }) => wait?.why === 'busy');
    if (waiting && seated.length < slots) return `${waiting.item} waits beside a free slot.`;
    return lane === null && laneLine.some(({ held }) => !held) && 'A release waits beside a free lane.';
  },
});

const stoppedHoldsNothing = ruleFor(work, {
  name,
  /** A deploy's ending is unknown. That keeps the lane, until production or the owner settles it. */
  memory: false,
  remember(unknown, step) {
    const { event, before } = step;
    if (event.type === 'failed' && before.state === 'deploying')
      return ['interrupted', 'timed-out'].includes(event.fault);
    return unknown && !(event.type === 'verified' && event.answered) && !sent(step, 'lane-freed');
  },
  atRest({ id, snapshot: { state, context } }, all, unknown) {
    const { line = [], lane = null, laneLine = [] } = deskAmong(all) ?? {};
    const stopped = ['needs-attention', 'resolved', 'cancelled'].includes(state) || context.paused;
    const settling = unknown && state === 'needs-attention';
    const holds = [...line, ...laneLine, settling ? null : lane].some((request) => request?.item === id);
    return stopped && holds && 'It has stopped, yet keeps the lane or a place in line.';
  },
});

export const limitRules = [
  atMost(
    ({ slots }) => slots,
    'at work',
    (item) => isWorking(item) && item.context.monitored === null,
  ),
  atMost(({ slots, fixes }) => slots + fixes.slots, 'at work', isWorking),
  atMost(() => 1, 'in the release lane', isReleasing),
  verifiesInTheLane,
  allowances,
  dailyBudget,
  accounts,
  nothingLeaks,
  stoppedHoldsNothing,
];
