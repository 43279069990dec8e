// The board's page of monitors, in one answer.
import type { Item } from '../../../core/item/index.ts';
import type { Hub } from '../hub.ts';
import { findItem, present, viewerOf } from '../items.ts';
import { showLadder, showMonitors, type LadderView, type MonitorView } from './panel.ts';

const SHOWN = 50;

/** The first few, and how many there are. */
export interface Some {
  readonly items: readonly Item[];
  readonly total: number;
}

export interface Overview {
  readonly questions: Some;
  readonly incidents: Readonly<Record<'new' | 'triaged' | 'fixing', Some>>;
  /** Those that are in no incident and not ignored, most severe first. */
  readonly signals: Some;
  readonly monitors: readonly MonitorView[];
  readonly ladder: LadderView;
}

export async function showOverview(hub: Hub, actor: string): Promise<Overview> {
  const { ledger } = hub.monitoring;
  const viewer = await viewerOf(hub, actor, false);
  async function some(lines: readonly { id: string }[]): Promise<Some> {
    const streams = await Promise.all(lines.slice(0, SHOWN).map(({ id }) => findItem(hub, id)));
    return { items: streams.map((stream) => present(hub, stream, viewer)), total: lines.length };
  }

  const incidents = [...ledger.incidents.values()].sort((a, b) => b.severity - a.severity || b.filedAt - a.filedAt);
  const at = (wanted: string): Promise<Some> => some(incidents.filter(({ stage }) => stage === wanted));
  const loose = [...ledger.signals.values()].filter(({ ignored, incident }) => ignored === null && incident === null);
  const asked = await hub.store.list({ kind: 'question', open: true, limit: 1_000 });
  return {
    questions: await some(asked.streams),
    incidents: { new: await at('new'), triaged: await at('triaged'), fixing: await at('fixing') },
    signals: await some(loose.sort((a, b) => b.severity - a.severity || b.firstSeen - a.firstSeen)),
    monitors: await showMonitors(hub),
    ladder: await showLadder(hub, actor),
  };
}
