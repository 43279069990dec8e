// Showing a stream, and acting on it, whatever its table.
import * as z from 'zod';
import { slipFor } from '../../adapters/config/index.ts';
import type { Sender, Sent, Stream } from '../../core/engine/index.ts';
import type { Action, AttemptView, Item, Viewer } from '../../core/item/index.ts';
import { parseEvent, type Input } from '../../core/machine/index.ts';
import { question } from '../../core/trust/index.ts';
import type { Hub } from './hub.ts';
import { invalid, notFound, Problem, refused } from './problem.ts';
import { readDesk } from './tables/desk.ts';
import { until } from './until.ts';

/** A revision that is older than this is refused unread. */
const MOST_STEPS_SINCE = 10_000;

export async function viewerOf(hub: Hub, actor: string, detail: boolean): Promise<Viewer> {
  const desk = (await readDesk(hub)).snapshot.context;
  return { actor, at: Date.now(), policy: hub.settings.policy(), desk, detail };
}

export function present({ tables, attempts }: Hub, { machine, snapshot, revision }: Stream, viewer: Viewer): Item {
  const item = tables.get(machine)!.view!(snapshot, revision, viewer);
  const withActivity = (attempt: AttemptView): AttemptView =>
    attempt.outcome === null ? { ...attempt, lastActivity: attempts.lastActivity(attempt.id) } : attempt;
  return { ...item, attempts: item.attempts.map(withActivity) };
}

/** The whole item, as this actor sees it. */
export const show = async (hub: Hub, stream: Stream, actor: string): Promise<Item> =>
  present(hub, stream, await viewerOf(hub, actor, true));

export async function findItem({ store, tables }: Pick<Hub, 'store' | 'tables'>, id: string): Promise<Stream> {
  const stream = (await store.load(id))?.stream;
  if (stream && tables.get(stream.machine)?.view) return stream;
  throw notFound(`There is no item "${id.slice(0, 200)}".`);
}

export const send = ({ engine, tables }: Hub, { machine, id }: Stream, input: Input, sender: Sender): Promise<Sent> =>
  engine.send(tables.get(machine)!.hosted.machine, id, input, sender);

export interface Act {
  readonly name: string;
  readonly actor: string;
  /** The action's input, and perhaps the revision that the actor saw. */
  readonly body: { readonly revision?: number | undefined };
}

/** Other unknown keys are ignored. Ignoring a mistyped `revision` or `account` would do what the caller ruled out. */
function refuseSlips(fields: object, schema: unknown): void {
  const known = ['revision', ...(schema instanceof z.ZodObject ? Object.keys(schema.shape) : [])];
  for (const field of Object.keys(fields)) {
    const meant = slipFor(field, known);
    if (meant) throw invalid([{ field, message: `is not a key. Did you mean "${meant}"?` }]);
  }
}

/** A step after this look is not seen, but one that changes the state leaves the action without a row. */
async function stateKeptSince({ store }: Hub, { id, revision }: Stream, seen: number): Promise<boolean> {
  const limit = revision - seen;
  if (limit <= 0) return limit === 0;
  return (
    limit <= MOST_STEPS_SINCE && (await store.history(id, { after: seen, limit })).every(({ from, to }) => from === to)
  );
}

/** Takes an action, and gives the stream as it then stands. Every refusal says what is on offer instead. */
export async function act(
  hub: Hub,
  stream: Stream,
  { name, actor, body }: Act,
  offered: (stream: Stream) => Promise<readonly Action[]>,
): Promise<Stream> {
  const served = hub.tables.get(stream.machine)!;
  const { machine } = served.hosted;
  const instead = async (now: Stream): Promise<object> => ({ revision: now.revision, actions: await offered(now) });

  // An event without a label is evidence, such as a verdict. No request can pass for one.
  const spec = Object.hasOwn(machine.table.events, name) ? machine.table.events[name] : undefined;
  if (spec?.label === undefined) {
    throw new Problem(404, 'unknown-action', `There is no action "${name.slice(0, 200)}".`, await instead(stream));
  }
  if (!spec.by.includes(actor)) {
    throw new Problem(403, 'wrong-actor', `The ${actor} may not take the action "${name}".`, await instead(stream));
  }

  const { revision, ...fields } = body;
  refuseSlips(fields, spec.schema);
  const parsed = parseEvent(machine, name, fields);
  if (!parsed.ok) throw invalid(parsed.issues);
  const input = (await served.vet?.(parsed.input, stream)) ?? parsed.input;
  const current = served.restless && revision !== undefined && (await stateKeptSince(hub, stream, revision));
  const sent = await send(hub, stream, input, { actor, revision: current ? undefined : revision });
  if (!sent.ok) throw refused(sent, await instead(sent.stream));
  return sent.stream;
}

export async function actOnItem(hub: Hub, id: string, request: Act): Promise<Item> {
  const view = (stream: Stream): Promise<Item> => show(hub, stream, request.actor);
  const item = await view(
    await act(hub, await findItem(hub, id), request, async (stream) => (await view(stream)).actions),
  );
  // A question is put by letter. Whoever is told its id must find it there.
  for (const asked of [item.incident?.question, item.incident?.remedyQuestion])
    if (asked) await until(hub, question, asked);
  return item;
}
