// The tables behind monitors and the ladder, with an adapter for each thing that they order.
import type { Monitor } from '../../../adapters/config/index.ts';
import { host, type Handler, type Store } from '../../../core/engine/index.ts';
import type { Snapshot } from '../../../core/machine/index.ts';
import { alertsAmong, aliveSince, listSignal, liveness, signal, viewSignal } from '../../../core/signal/index.ts';
import type { Liveness, Signal, SignalSnapshot } from '../../../core/signal/index.ts';
import { ladder, listQuestion, question, viewQuestion, type QuestionSnapshot } from '../../../core/trust/index.ts';
import type { WorkInput } from '../../../core/work/index.ts';
import type { Listen } from '../../../core/work/monitored/effects.ts';
import type { Edges } from '../hub.ts';
import type { Served } from '../tables/served.ts';
import { livenessId } from './names.ts';
import { remediation } from './remediation.ts';
import { patienceOf } from './source.ts';

export const serveSignals = (): Served<SignalSnapshot> => ({
  hosted: host(signal, {}, listSignal),
  view: viewSignal,
  restless: true,
});

export const serveLiveness = (): Served => ({ hosted: host(liveness, {}) });

export const serveLadder = (): Served => ({ hosted: host(ladder, {}) });

export const serveQuestions = (edges: Edges): Served<QuestionSnapshot> => ({
  hosted: host(question, { remediate: remediation(edges) }, listQuestion),
  view: viewQuestion,
});

const contextOf = async <Context>(store: Store, id: string): Promise<Context | undefined> =>
  ((await store.load(id))?.stream.snapshot as Snapshot<string, Context> | undefined)?.context;

/** Sentry sends an issue's total once. Unless it sends the events too, its silence says nothing. */
const isOnlyTotals = (heard?: Signal): boolean => heard?.tally.latest.every(({ tally }) => tally !== null) ?? false;

/** Tells an incident how much of the quiet since its fix counts. Only the store can fail it, so it never gives up. */
export function listening({ store, settings }: Edges): Handler<Listen, WorkInput<'listened'>> {
  const monitorOf = (name: string): Monitor | undefined => settings.current().monitors.find(({ id }) => id === name);

  /** Sentry never repeats an alert, so one that it has not cleared is firing now. */
  const asOfNow = (heard: Signal): Signal =>
    heard.firingAt !== null && monitorOf(heard.monitor)?.kind === 'sentry' ? { ...heard, firingAt: Date.now() } : heard;

  async function aliveMs(name: string, since: number): Promise<number | null> {
    const configured = monitorOf(name);
    if (configured === undefined || patienceOf(configured) === null) return null;
    return aliveSince((await contextOf<Liveness>(store, livenessId(name))) ?? liveness.initial.context, since);
  }

  return {
    retries: Infinity,
    async run({ ticket, since, signals }) {
      const stored = await Promise.all(signals.map(({ id }) => contextOf<Signal>(store, id)));
      const { firingAt, quietFrom } = alertsAmong(
        stored.filter((context) => context !== undefined).map(asOfNow),
        since,
      );
      const monitors = [...new Set(signals.map((heard) => heard.monitor))];
      const alive = await Promise.all(monitors.map((name) => aliveMs(name, quietFrom)));
      // An alert that has gone quiet without clearing may only have been silenced.
      const knowable = firingAt === null && !stored.some(isOnlyTotals) && alive.every((ms) => ms !== null);
      return { type: 'listened', ticket, aliveMs: knowable ? Math.min(...alive) : null, firingAt };
    },
  };
}
