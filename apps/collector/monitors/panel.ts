// The monitors, their findings and the ladder, as `GET /state` shows them.
import type { Monitor } from '../../../adapters/config/index.ts';
import type { Stream } from '../../../core/engine/index.ts';
import { actionsOf, type Action } from '../../../core/item/index.ts';
import type { Snapshot } from '../../../core/machine/index.ts';
import { findingsOf, liveness, type Finding, type SignalLine } from '../../../core/signal/index.ts';
import { dayOf } from '../../../core/time.ts';
import {
  classes,
  classNames,
  ladder,
  LADDER,
  rungOf,
  type Ladder,
  type Rung,
  type TrustClass,
} from '../../../core/trust/index.ts';
import type { Hub } from '../hub.ts';
import { monitorTrouble } from '../seats/word.ts';
import { livenessId } from './names.ts';
import { patienceOf } from './source.ts';

const IGNORED_SHOWN = 100;

export interface MonitorView {
  readonly id: string;
  readonly kind: string;
  /** `unknown` if it has given no sign of life, or has no way to. */
  readonly liveness: 'alive' | 'silent' | 'unknown';
  readonly aliveAt: number | null;
  readonly trouble: string | null;
  readonly signals: number;
  readonly newSignals: number;
  readonly occurrences: number;
  readonly lastSeen: number | null;
  readonly ignored: readonly (Pick<SignalLine, 'id' | 'fingerprint'> & NonNullable<SignalLine['ignored']>)[];
}

async function showMonitor(hub: Hub, monitor: Monitor, lines: readonly SignalLine[]): Promise<MonitorView> {
  const { id, kind } = monitor;
  const stream = patienceOf(monitor) === null ? undefined : await hub.engine.read(liveness, livenessId(id));
  const { state, context } = stream?.snapshot ?? liveness.initial;
  const own = lines.filter((line) => line.monitor === id);
  return {
    id,
    kind,
    liveness: state,
    aliveAt: context.spans.at(-1)?.to ?? null,
    trouble: monitorTrouble(hub, id),
    signals: own.length,
    newSignals: own.filter(({ isNew }) => isNew).length,
    occurrences: own.reduce((sum, { count }) => sum + count, 0),
    lastSeen: own.reduce<number | null>((last, { lastSeen }) => Math.max(last ?? 0, lastSeen), null),
    ignored: own
      .flatMap(({ id, fingerprint, ignored }) => (ignored ? { id, fingerprint, ...ignored } : []))
      .sort((a, b) => b.at - a.at)
      .slice(0, IGNORED_SHOWN),
  };
}

export function showMonitors(hub: Hub): Promise<MonitorView[]> {
  const lines = [...hub.monitoring.ledger.signals.values()];
  return Promise.all(hub.settings.current().monitors.map((monitor) => showMonitor(hub, monitor, lines)));
}

export function showFindings({ settings, monitoring: { ledger } }: Hub): Finding[] {
  const monitors = settings.current().monitors.map(({ id }) => id);
  return findingsOf(monitors, [...ledger.signals.values()], [...ledger.incidents.values()], Date.now());
}

export interface LadderView {
  readonly id: string;
  readonly state: string;
  readonly revision: number;
  readonly actions: readonly Action[];
  readonly classes: readonly { readonly name: TrustClass; readonly rung: Rung; readonly ceiling: number }[];
  /** New fixes of monitors' incidents: those of this UTC day, the allowance, and the incidents that wait. */
  readonly fixes: {
    readonly held: boolean;
    readonly today: number;
    readonly perDay: number;
    readonly waiting: readonly string[];
  };
}

export async function readLadder({ store }: Pick<Hub, 'store'>): Promise<Stream<Snapshot<string, Ladder>>> {
  const stream = (await store.load(LADDER))?.stream as Stream<Snapshot<string, Ladder>> | undefined;
  return stream ?? { id: LADDER, machine: ladder.name, revision: 0, snapshot: ladder.initial };
}

export async function showLadder(hub: Hub, actor: string): Promise<LadderView> {
  const { id, revision, snapshot } = await readLadder(hub);
  const [policy, at] = [hub.settings.policy(), Date.now()];
  const { spent, line } = snapshot.context;
  return {
    id,
    state: snapshot.state,
    revision,
    actions: actionsOf(ladder, snapshot, { actor, at, policy }, ['allow-fixes']),
    classes: classNames.map((name) => ({ name, rung: rungOf(name, policy), ceiling: classes[name].ceiling })),
    fixes: {
      held: actionsOf(ladder, snapshot, { actor: 'owner', at, policy }, []).some(({ name }) => name === 'allow-fixes'),
      today: spent.day === dayOf(at) ? spent.fixes : 0,
      perDay: policy.fixes.perDay,
      waiting: line.map(({ item }) => item),
    },
  };
}
