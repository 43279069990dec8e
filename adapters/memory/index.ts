// A journal that lasts as long as the program. It keeps JSON, as a disk would, so what works on it works on any store.
import { StoreError, type Commit, type Journal, type Pending, type Store } from '../../core/engine/store.ts';

export type MemoryJournal = Journal & Pick<Store, 'history'>;

interface Kept {
  stream: string;
  dueAt: number | null;
  readonly history: string[];
  readonly eventIds: Set<string | null>;
  readonly outbox: Map<string, string>;
}

const blank = (): Kept => ({ stream: '', dueAt: null, history: [], eventIds: new Set(), outbox: new Map() });
const placeOf = ({ revision, index }: Pending): string => `${revision}:${index}`;
const outboxOf = ({ outbox }: Kept): Pending[] => [...outbox.values()].map((json) => JSON.parse(json));

export function memoryJournal(): MemoryJournal {
  const streams = new Map<string, Kept>();

  async function commit({ stream, entry, outbox, dueAt }: Commit): ReturnType<Journal['commit']> {
    const kept = streams.get(stream.id) ?? blank();
    if (entry.eventId !== null && kept.eventIds.has(entry.eventId)) return 'duplicate';
    if (kept.history.length !== stream.revision - 1) return 'conflict';

    const [snapshot, line, ...effects] = [stream, entry, ...outbox].map(toJson);
    streams.set(stream.id, Object.assign(kept, { stream: snapshot, dueAt }));
    kept.history.push(line!);
    kept.eventIds.add(entry.eventId);
    outbox.forEach((pending, index) => kept.outbox.set(placeOf(pending), effects[index]!));
    return 'committed';
  }

  return {
    commit,
    async load(id) {
      const kept = streams.get(id);
      return kept && { stream: JSON.parse(kept.stream), outbox: outboxOf(kept) };
    },
    hasEvent: async (id, eventId) => streams.get(id)?.eventIds.has(eventId) ?? false,
    pending: async () => [...streams.values()].flatMap(outboxOf),
    acknowledge: (pending) => void streams.get(pending.stream)?.outbox.delete(placeOf(pending)),
    timers: async () => [...streams].flatMap(([stream, { dueAt }]) => (dueAt === null ? [] : [{ stream, dueAt }])),
    history: async (id, { after, limit }) =>
      (streams.get(id)?.history ?? []).slice(after, after + limit).map((json) => JSON.parse(json)),
  };
}

function toJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch (cause) {
    throw new StoreError('store-unavailable', `The commit cannot be stored: ${String(cause)}`, { cause });
  }
}
