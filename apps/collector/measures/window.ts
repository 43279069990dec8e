// Measures cover the latest items, and are worked out from the store. So their cost does not grow with the store, a
// restart changes nothing, and last year's work does not hide this week's.
import type { Stream } from '../../../core/engine/index.ts';
import { work, type WorkSnapshot } from '../../../core/work/index.ts';
import { pagesOf } from '../board/cards.ts';
import { historyOf } from '../board/path.ts';
import type { Hub } from '../hub.ts';
import { sampleOf, summarise, type Measures, type Sample } from './summary.ts';

const LATEST = 1_000;

interface Tracked {
  readonly stream: Stream<WorkSnapshot>;
  sample?: Sample;
}

const isMeasured = (stream: Stream): stream is Stream<WorkSnapshot> =>
  stream.machine === work.name && !(stream.snapshot as WorkSnapshot).context.historical;

export function keepMeasures(hub: Hub): () => Promise<Measures> {
  /** Oldest first. */
  const latest = new Map<string, Tracked>();
  let filled: Promise<void> | undefined;

  function track(stream: Stream<WorkSnapshot>): void {
    latest.set(stream.id, { stream });
    if (latest.size > LATEST) latest.delete(latest.keys().next().value!);
  }

  /** A seat that was lost may first hear of an item long after its filing. */
  function isRecent({ revision, snapshot }: Stream<WorkSnapshot>): boolean {
    if (revision === 1 || latest.size < LATEST) return true;
    return snapshot.context.filedAt > latest.values().next().value!.stream.snapshot.context.filedAt;
  }

  function hear({ stream }: { stream: Stream }): void {
    const known = latest.get(stream.id)?.stream.revision;
    if (isMeasured(stream) && (known === undefined ? isRecent(stream) : stream.revision > known)) track(stream);
  }

  async function fill(): Promise<void> {
    const meanwhile: { stream: Stream }[] = [];
    const found: Stream<WorkSnapshot>[] = [];
    const unsubscribe = hub.engine.subscribe((change) => meanwhile.push(change));
    try {
      for await (const page of pagesOf(hub, {})) if (found.push(...page.filter(isMeasured)) >= LATEST) break;
    } catch (error) {
      filled = undefined;
      throw error;
    } finally {
      unsubscribe();
    }
    found.toReversed().forEach(track);
    meanwhile.forEach(hear);
    hub.engine.subscribe(hear);
  }

  const sample = async (tracked: Tracked): Promise<Sample> =>
    (tracked.sample ??= sampleOf(tracked.stream.snapshot, await historyOf(hub, tracked.stream)));

  return async () => {
    await (filled ??= fill());
    return summarise(await Promise.all([...latest.values()].map(sample)), Date.now());
  };
}
