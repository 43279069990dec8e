// What the owner and a supervisor do with signals. Whether they may is for the tables to say.
import type { Stream } from '../../../core/engine/index.ts';
import { step, type Unstamped } from '../../../core/machine/index.ts';
import { holderOf, signal, type SignalEvent, type SignalSnapshot } from '../../../core/signal/index.ts';
import { incidentLine, work, type WorkSnapshot } from '../../../core/work/index.ts';
import type { Running } from '../hub.ts';
import { notFound, Problem, refused } from '../problem.ts';
import { until } from '../until.ts';
import type { Ledger } from './ledger.ts';
import { findSignal } from './names.ts';

type SignalStream = Stream<SignalSnapshot>;

/** Most severe first, then most recent. */
export async function newSignals(
  { engine }: Running,
  ledger: Ledger,
  limit: number,
): Promise<{ streams: SignalStream[]; more: number }> {
  const lines = [...ledger.signals.values()].filter(({ isNew }) => isNew);
  const first = lines.sort((a, b) => b.severity - a.severity || b.lastSeen - a.lastSeen).slice(0, limit);
  const streams = await Promise.all(first.map(async ({ id }) => (await engine.read(signal, id))!));
  return { streams, more: lines.length - first.length };
}

/** Each count is the one that was read, so whatever has happened since stays new. */
export async function markSeen(
  { engine }: Running,
  seen: readonly { id: string; count: number }[],
  actor: string,
): Promise<number> {
  const sent = await Promise.all(
    seen.map(({ id, count }) => engine.send(signal, id, { type: 'triaged', count }, { actor })),
  );
  return sent.filter(({ ok }) => ok).length;
}

/** Sends only if every signal would accept, so that a refusal leaves no half-made incident. */
async function sendAll(
  hub: Running,
  streams: readonly SignalStream[],
  input: Unstamped<SignalEvent>,
  actor: string,
): Promise<SignalStream[]> {
  insist(streams, input, actor);
  const sent = await Promise.all(streams.map(({ id }) => hub.engine.send(signal, id, input, { actor })));
  const lost = sent.filter(({ ok }) => !ok).map(({ stream }) => stream);
  insist(lost, input, actor);
  return sent.map(({ stream }) => stream);
}

function insist(streams: readonly SignalStream[], input: Unstamped<SignalEvent>, actor: string): void {
  for (const { snapshot } of streams) {
    const outcome = step(signal, snapshot, { ...input, actor, at: Date.now() } as SignalEvent);
    if (outcome.ok) continue;
    const incident = holderOf(snapshot);
    const why = incident ? `It is in the open incident ${incident}.` : outcome.message;
    throw refused({ ...outcome, message: `${snapshot.context.fingerprint}: ${why}` }, { incident });
  }
}

export type Grouping = { readonly title: string; readonly description?: string | undefined } | { readonly add: string };

/** Opens an incident for the fingerprints, or adds them to one. Resolves once the incident has heard of them all. */
export async function group(
  hub: Running,
  fingerprints: readonly string[],
  how: Grouping,
  actor: string,
): Promise<Stream<WorkSnapshot>> {
  const found = await Promise.all(fingerprints.map((name) => findSignal(hub, name)));
  const streams = [...new Map(found.map((stream) => [stream.id, stream])).values()];
  const incident = 'add' in how ? await openIncident(hub, how.add) : await open(hub, streams, how, actor);
  const current = 'add' in how ? streams : streams.slice(1);
  const joining = current.filter(({ snapshot }) => holderOf(snapshot) !== incident.id);
  await sendAll(
    hub,
    joining,
    { type: 'join', incident: incident.id, title: incident.snapshot.context.filing.title },
    actor,
  );
  return delivered(hub, incident.id, streams);
}

async function open(
  hub: Running,
  streams: readonly SignalStream[],
  wording: Exclude<Grouping, { add: string }>,
  actor: string,
): Promise<Stream<WorkSnapshot>> {
  const input = { type: 'open-incident', title: wording.title, description: wording.description } as const;
  insist(streams, input, actor);
  const opened = await sendAll(hub, streams.slice(0, 1), input, actor);
  return delivered(hub, opened[0]!.snapshot.context.incident!, opened);
}

async function openIncident({ engine }: Running, id: string): Promise<Stream<WorkSnapshot>> {
  const stream = await engine.read(work, id);
  if (!stream) throw notFound(`There is no incident "${id.slice(0, 200)}".`);
  const stage = incidentLine(stream.snapshot)?.stage ?? 'ended';
  if (stage !== 'ended') return stream;
  throw new Problem(
    409,
    'not-open',
    `Signals can only be added to an open incident from monitors, and ${id} is not one.`,
  );
}

/** A signal tells its incident by letter. An incident that has ended meanwhile turns it away. */
async function delivered(hub: Running, id: string, signals: readonly SignalStream[]): Promise<Stream<WorkSnapshot>> {
  return until(hub, work, id, ({ snapshot }) => {
    const known = new Set(snapshot.context.monitored!.signals.map((sighting) => sighting.id));
    return signals.every((stream) => known.has(stream.id)) || incidentLine(snapshot)!.stage === 'ended';
  });
}
