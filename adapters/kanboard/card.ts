// How an item of the work table looks on the board, and what moving its card asks for.
import { isWriter } from '../../core/attempt/index.ts';
import { desk } from '../../core/desk/index.ts';
import type { Store, Stream } from '../../core/engine/store.ts';
import { actionsOf, type Display } from '../../core/item/index.ts';
import { step } from '../../core/machine/index.ts';
import type { Policy } from '../../core/policy.ts';
import { displayOf } from '../../core/work/display.ts';
import { work, type WorkEvent, type WorkEventType, type WorkSnapshot, type WorkState } from '../../core/work/index.ts';
import { preferredActions } from '../../core/work/needs.ts';
import type { Fields } from './codec.ts';
import type { Card } from './kanboard.ts';
import type { Column } from './project.ts';

export type WorkStream = Stream<WorkSnapshot>;

const cardKinds: readonly string[] = ['incident', 'intent'];

export const hasCard = (stream: Stream): stream is WorkStream =>
  stream.machine === work.name && cardKinds.includes((stream as WorkStream).snapshot.context.filing.kind);

/** Every item that has a card, a page at a time. */
export async function* cardsIn(store: Store): AsyncGenerator<WorkStream[]> {
  for (const kind of cardKinds) {
    for (let after: string | null | undefined; after !== null;) {
      const page = await store.list({ kind, limit: 200, after });
      yield page.streams.filter(hasCard);
      after = page.next;
    }
  }
}

const columnOfStage: Record<Display['stage'], Column> = {
  backlog: 'Filed',
  queued: 'Dispatching',
  working: 'Running',
  review: 'Review',
  release: 'Deploying',
  attention: 'Needs attention',
  ended: 'Resolved',
};

/** The states that the board tells apart from the rest of their stage. A cancelled card is closed where it stands. */
const columnOfState: Partial<Record<WorkState, Pick<Card, 'column'>>> = {
  filed: { column: 'Filed' },
  dispatching: { column: 'Dispatching' },
  cancelled: { column: null },
};

const onward = ['dispatch', 'start', 'resume', 'retry', 'repair'] as const;

/** What a drag to each column can mean. Whether it is allowed, now and from the board, is for the table to say. */
const asksFor: Record<Column, readonly WorkEventType[]> = {
  Filed: [],
  Dispatching: onward,
  Running: onward,
  Review: ['review-again'],
  Deploying: ['release', 'retry-publish', 'retry-deploy'],
  'Needs attention': [],
  Resolved: ['resolve'],
};

/** A card does not show its place in line, which changes with other items' revisions. */
export const shown = (snapshot: WorkSnapshot): Display => displayOf(snapshot, desk.initial.context);

export function placeOf(snapshot: WorkSnapshot): Pick<Card, 'column' | 'closed'> {
  const { stage, goal } = shown(snapshot);
  return { column: columnOfStage[stage], closed: goal !== 'open', ...columnOfState[snapshot.state] };
}

export function cardOf(stream: WorkStream): Card {
  const { title, description } = stream.snapshot.context.filing;
  return { id: stream.id, title, description, ...placeOf(stream.snapshot), fields: fieldsOf(stream) };
}

const time = (at: number | null | undefined): string | null => (at ? new Date(at).toISOString() : null);

export function fieldsOf({ id, revision, snapshot: { state, context } }: WorkStream): Fields {
  const { filing, attempts, failure, resolution } = context;
  const { source, occurredAt } = filing;
  // Work that was filed without a selection gets one with its first agent.
  const selection = filing.selection ?? attempts.find(({ role }) => isWriter(role))?.selection;
  const ended = attempts.findLast(({ outcome }) => outcome !== null);
  const briefed = attempts.findLast(({ role, brief }) => role !== 'reviewer' && brief);
  const facts = {
    id,
    kind: filing.kind,
    requestHash: filing.requestHash,
    source: source.kind,
    sourceRef: source.ref,
    occurredAt: occurredAt?.date,
    occurredPrecision: occurredAt?.precision,
    type: filing.type,
    priority: filing.priority,
    cli: selection?.cli,
    model: selection?.model,
    effort: selection?.effort,
    account: selection?.account,
    permission: selection && (selection.unsafe ? 'unsafe' : 'safe'),
    briefAttempt: briefed?.id,
    briefSha256: briefed?.brief?.sha256,
    briefSource: briefed?.brief && ['built-in', ...briefed.brief.additions].join(' + '),
    revision,
    state,
    filedAt: time(context.filedAt),
    dispatchedAt: time(attempts[0]?.orderedAt),
    startedAt: time(attempts.find(({ claimedAt }) => claimedAt !== null)?.claimedAt),
    exitedAt: time(ended?.endedAt),
    exit: ended?.outcome,
    failure: failure?.reason,
    thread: attempts.findLast(({ role, report }) => role !== 'reviewer' && report?.thread)?.report?.thread,
    resolution: resolution?.kind,
    resolvedAt: time(resolution?.at),
    resolvedBy: resolution?.commit ?? resolution?.evidence,
  };
  return Object.fromEntries(Object.entries(facts).map(([name, value]) => [name, String(value ?? '')]));
}

export const BOARD = 'board';

/** The action that a drag asks for, the item's primary one first, or why there is none. */
export function actionFor(
  snapshot: WorkSnapshot,
  column: Column | null,
  policy: Policy,
): { action: WorkEventType } | { refusal: string } {
  const stamp = { actor: BOARD, at: Date.now(), policy };
  const meant = column ? asksFor[column] : [];
  const offeredTo = (actor: string): WorkEventType[] =>
    actionsOf(work, snapshot, { ...stamp, actor }, preferredActions(snapshot))
      .map(({ name }) => name as WorkEventType)
      .filter((name) => meant.includes(name));

  const [action] = offeredTo(BOARD);
  if (action) return { action };
  const [owners] = offeredTo('owner');
  if (owners) return { refusal: `That is the owner's to decide: pawl do ${snapshot.context.id} ${owners}` };

  const guard = meant
    .map((type) => step(work, snapshot, { type, ...stamp } as WorkEvent))
    .find((outcome) => !outcome.ok && Object.hasOwn(work.table.guards!, outcome.refusal));
  const why = guard && !guard.ok ? guard.message : 'No action leads there now.';
  return { refusal: `${why} ${shown(snapshot).explanation}` };
}
