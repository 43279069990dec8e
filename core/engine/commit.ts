// The commit loop: read a stream, step it, and store the event, the snapshot and the effects as one, if nobody else has.
// It is plain promises, since a commit that has begun is never interrupted, timed out or retried.
import { deadlineOf, refuse, step, type Input, type Refusal, type Transition } from '../machine/index.ts';
import type { Change, Hosted, Observer } from './host.ts';
import type { Lock } from './lock.ts';
import type { Outbox } from './outbox.ts';
import type { Commit, Journal, Pending, Stream } from './store.ts';

export interface Sender {
  readonly actor: string;
  /** An event with this id is applied at most once, however often it is sent. */
  readonly eventId?: string;
  /** The revision that the sender saw. If the stream has moved on, the event is refused as `stale-revision`. */
  readonly revision?: number;
}

/** Either way, with the stream as it then stood. A stream that does not exist yet is at revision 0. */
export type Sent<S extends Stream = Stream> =
  | {
      readonly ok: true;
      readonly stream: S;
      /** It had been applied before, or changed nothing. */ readonly repeat: boolean;
    }
  | (Refusal & { readonly stream: S });

/** An event whose `signal` fires while it waits for its turn is not applied. */
export type Send = (hosted: Hosted, id: string, input: Input, sender: Sender, signal?: AbortSignal) => Promise<Sent>;

export interface CommitPorts {
  readonly journal: Journal;
  readonly observers: readonly Observer[];
  readonly lock: Lock;
  readonly recover: Outbox['recover'];
  now(): number;
  policy(): unknown;
  committed(change: Change, commit: Commit): void;
}

const CACHED_STREAMS = 1_000;
const stale = refuse('stale-revision', 'It has changed since you last saw it. Look again, then decide.');
const foreign = refuse('wrong-table', 'That id belongs to another table.');

export function makeSend(ports: CommitPorts): Send {
  const { journal, lock, recover } = ports;
  // Only ever a guess. The store vouches for it on commit, and any other answer is checked against a fresh read.
  const cache = new Map<string, Stream>();

  function remember(stream: Stream): void {
    cache.set(stream.id, stream);
    if (cache.size > CACHED_STREAMS) cache.delete(cache.keys().next().value!);
  }

  async function load({ machine }: Hosted, id: string): Promise<Stream> {
    const stored = await recover(
      () => journal.load(id),
      (answer) => answer?.outbox ?? [],
    );
    return stored?.stream ?? { id, machine: machine.name, revision: 0, snapshot: machine.initial };
  }

  const apply: Send = async (hosted, id, input, sender, signal) => {
    signal?.throwIfAborted();
    let guess = cache.get(id);
    cache.delete(id);
    for (; ; guess = undefined) {
      const stream = guess ?? (await load(hosted, id));
      const plan = decide(ports, hosted, stream, input, sender);

      if ('commit' in plan) {
        const stored = await journal.commit(plan.commit);
        if (stored === 'conflict') continue;
        if (stored === 'duplicate') return { ok: true, stream: await load(hosted, id), repeat: true };
        remember(plan.commit.stream);
        ports.committed(plan.change, plan.commit);
        return { ok: true, stream: plan.commit.stream, repeat: false };
      }
      if (guess !== undefined) continue;

      remember(stream);
      const { eventId } = sender;
      const repeat = plan.ok || (eventId !== undefined && (await journal.hasEvent(id, eventId)));
      return repeat ? { ok: true, stream, repeat } : { ...plan, stream };
    }
  };

  return (hosted, id, input, sender, signal) => lock.inTurn(id, () => apply(hosted, id, input, sender, signal));
}

type Plan = Refusal | { readonly ok: true } | { readonly commit: Commit; readonly change: Change };

function decide(ports: CommitPorts, hosted: Hosted, found: Stream, input: Input, sender: Sender): Plan {
  const { machine } = hosted;
  const { id, revision, snapshot: before } = found;
  if (found.machine !== machine.name) return foreign;
  if (sender.revision !== undefined && sender.revision !== revision) return stale;

  // The stamp goes on last, so no input can pass itself off as another actor's.
  const event = { ...input, actor: sender.actor, at: ports.now() };
  const stamped = { ...event, revision, policy: ports.policy() ?? machine.table.policy };
  const outcome = step(machine, before, stamped);
  if (!outcome.ok) return outcome;
  if (changesNothing(outcome, found)) return { ok: true };

  const { snapshot, effects } = outcome;
  const stream = { id, machine: machine.name, revision: revision + 1, snapshot };
  const entry = {
    revision: stream.revision,
    eventId: sender.eventId ?? null,
    event,
    from: before.state,
    to: snapshot.state,
  };
  const change = { before, stream, entry, effects };
  const outbox = [...effects, ...ports.observers.flatMap((observer) => observer.commands(change))].map(
    (effect, index): Pending => ({ stream: id, machine: machine.name, revision: stream.revision, index, effect }),
  );
  const dueAt = deadlineOf(machine, snapshot)?.at ?? null;
  return { change, commit: { stream, entry, outbox, dueAt, listing: hosted.listing?.(snapshot) ?? null } };
}

/** A row with no target, no update and no effect says only "that is so already". */
function changesNothing({ row, snapshot, effects }: Transition, found: Stream): boolean {
  return row.to === undefined && snapshot.context === found.snapshot.context && effects.length === 0;
}
