// What signals and their incidents owe each other.
import { ruleFor } from '../../core/machine/check/index.ts';
import { signal } from '../../core/signal/index.ts';
import { work, type WorkSnapshot } from '../../core/work/index.ts';
import { itemsAmong } from './trace.ts';

const name = 'one-open-incident';

const isOpen = ({ state }: WorkSnapshot): boolean => state !== 'resolved' && state !== 'cancelled';
const heldBy = (item: WorkSnapshot): string[] =>
  isOpen(item) ? (item.context.monitored?.signals ?? []).map(({ id }) => id) : [];

const neverTwo = ruleFor(work, {
  name,
  shared: true,
  /** The open incident of each signal. */
  memory: {} as Readonly<Record<string, string>>,
  remember(holders, { stream, before, after }) {
    if (heldBy(before).length === heldBy(after).length) return holders;
    const others = Object.entries(holders).filter(([, holder]) => holder !== stream);
    const all = [...others, ...heldBy(after).map((id) => [id, stream] as const)];
    return Object.fromEntries(all.sort(([a], [b]) => (a < b ? -1 : 1)));
  },
  always({ stream, after }, holders) {
    const shared = heldBy(after).find((id) => (holders[id] ?? stream) !== stream);
    return shared && `${shared} is in both ${holders[shared]} and ${stream}.`;
  },
});

const severityNeverDrops = ruleFor(work, {
  name,
  always({ event, before, after }) {
    const [was = 1, now = 1] = [before, after].map(({ context }) => context.monitored?.severity);
    const raised = 'sighting' in event && after.context !== before.context ? event.sighting.severity : 1;
    return (
      now !== Math.max(was, raised) && `Its severity goes from ${was} to ${now}, though its signals raised ${raised}.`
    );
  },
});

const bothAgree = ruleFor(signal, {
  name,
  /** The highest severity that it has raised. */
  memory: 1,
  remember: (highest, { event }) =>
    event.type === 'observed' ? Math.max(highest, event.observation.severity) : highest,
  atRest({ id, snapshot: { state, context } }, all, highest) {
    const holder = itemsAmong(all).find(({ snapshot }) => heldBy(snapshot).includes(id));
    const named = state === 'in-incident' ? context.incident : undefined;
    if (holder?.id !== named) return `${id} takes itself to be in ${named}, and is in ${holder?.id}.`;
    const { severity = highest, watch = null } = holder?.snapshot.context.monitored ?? {};
    if (severity < highest) return `${holder!.id} is less severe than ${id} has been.`;
    const watched = holder?.snapshot.state === 'verifying' && watch !== null;
    return (
      watched && context.tally.lastSeen > watch.since && `${id} happened again, and its fix is still taken to hold.`
    );
  },
});

const quietNeedsALiveMonitor = ruleFor(work, {
  name: 'deployed-needs-evidence',
  always({ event, before, after }) {
    if (after.context.resolution?.kind !== 'verified' || before.context.resolution !== null) return null;
    const proven =
      event.type === 'listened' && event.actor === 'system' && (event.aliveMs ?? 0) >= event.policy.watch.shortestMs;
    return !proven && 'A fix counts as verified without enough quiet from a live monitor.';
  },
});

export const signalRules = [neverTwo, severityNeverDrops, bothAgree, quietNeedsALiveMonitor];
