// A line for each signal and each monitor's incident, kept in memory so that no panel or triage has to read them all.
import type { Store, Stream } from '../../../core/engine/index.ts';
import {
  incidentsOpenedBy,
  signalLine,
  type IncidentLine,
  type SignalLine,
  type SignalSnapshot,
} from '../../../core/signal/index.ts';
import { incidentLine, type WorkSnapshot } from '../../../core/work/index.ts';
import type { Running } from '../hub.ts';

export interface Ledger {
  readonly signals: ReadonlyMap<string, SignalLine>;
  readonly incidents: ReadonlyMap<string, IncidentLine>;
}

async function* everySignal(store: Store): AsyncIterable<Stream> {
  let after: string | undefined;
  do {
    const { streams, next } = await store.list({ kind: 'signal', limit: 500, after });
    yield* streams;
    after = next ?? undefined;
  } while (after);
}

export async function openLedger({ engine, store }: Running): Promise<Ledger> {
  const signals = new Map<string, SignalLine>();
  const incidents = new Map<string, IncidentLine>();

  function note({ id, machine, snapshot }: Stream): void {
    if (machine === 'signal') signals.set(id, signalLine(snapshot as SignalSnapshot));
    const line = machine === 'work' && incidentLine(snapshot as WorkSnapshot);
    if (line) incidents.set(id, line);
  }

  // What the engine has told meanwhile is newer than a page.
  engine.subscribe(({ stream }) => note(stream));
  for await (const stream of everySignal(store)) {
    if (!signals.has(stream.id)) note(stream);
    for (const id of incidentsOpenedBy((stream.snapshot as SignalSnapshot).context)) {
      const opened = await store.load(id);
      if (opened && !incidents.has(id)) note(opened.stream);
    }
  }
  return { signals, incidents };
}
