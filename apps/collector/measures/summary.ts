// From what happened to each item, to what can be said of them all.
import { isWriter } from '../../../core/attempt/index.ts';
import type { Entry } from '../../../core/engine/index.ts';
import { isTerminal } from '../../../core/machine/index.ts';
import { costOf } from '../../../core/work/family/letters.ts';
import { work, type WorkEvent, type WorkSnapshot } from '../../../core/work/index.ts';
import { needsPerson } from '../../../core/work/needs.ts';

type Wait = 'person' | 'queue';

export interface Sample {
  readonly waited: Record<Wait, number>;
  /** The wait that has yet to end. */
  readonly waiting: { readonly on: Wait; readonly since: number } | null;
  readonly acceptedAfter: number | null;
  readonly cost: { readonly usd: number; readonly attempts: number; readonly unpriced: number };
  readonly writers: number;
  readonly deploys: { readonly ended: number; readonly verified: number };
}

export function sampleOf(snapshot: WorkSnapshot, history: readonly Entry[]): Sample {
  const { attempts, resolution, approval, filedAt, wait } = snapshot.context;
  const { waited, since } = waitsIn(history);
  const on = needsPerson(snapshot)
    ? 'person'
    : wait !== null || snapshot.context.lane?.granted === false
      ? 'queue'
      : null;
  const deploys = attempts.filter(
    ({ role, claimedAt, outcome }) => role === 'deploy' && claimedAt !== null && outcome !== null,
  );
  return {
    waited,
    waiting: on && { on, since },
    acceptedAfter: resolution && approval && resolution.kind !== 'artifact' ? resolution.at - filedAt : null,
    // Its children are counted by themselves.
    cost: costOf({ ...snapshot.context, children: [] }),
    writers: attempts.filter(({ role, claimedAt }) => isWriter(role) && claimedAt !== null).length,
    deploys: { ended: deploys.length, verified: verifiedIn(history) },
  };
}

/** A stretch of time belongs to whoever ended it: the desk, or a person. An idea that lies unstarted is no wait. */
function waitsIn(history: readonly Entry[]): { waited: Sample['waited']; since: number } {
  const waited = { person: 0, queue: 0 };
  let since = history[0]?.event.at ?? 0;
  let begun = false;
  for (const { event, from, to } of history) {
    const state = work.table.states[from];
    const byDesk = event.actor === 'desk';
    const byPerson = event.actor === 'owner' || event.actor === 'board';
    if (byDesk) waited.queue += event.at - since;
    else if (byPerson && begun && state && !isTerminal(state) && state.waitsOn === 'person')
      waited.person += event.at - since;
    if (byDesk || byPerson || from !== to) since = event.at;
    begun ||= byDesk;
  }
  return { waited, since };
}

/** The deploys whose own commit production then reported, and not as unhealthy. Exit 0 alone counts for nothing. */
function verifiedIn(history: readonly Entry[]): number {
  let shipped: string | undefined;
  let verified = 0;
  for (const entry of history) {
    const event = entry.event as WorkEvent;
    if (event.type === 'shipped') shipped = event.commit;
    if (event.type !== 'verified' || event.live !== shipped || event.healthy === false) continue;
    verified += 1;
    shipped = undefined;
  }
  return verified;
}

/** In milliseconds, over the items that have such a time. */
export interface Spread {
  readonly count: number;
  readonly median: number | null;
  readonly p90: number | null;
}

export interface Measures {
  readonly items: number;
  readonly personWait: Spread;
  readonly queueWait: Spread;
  readonly accepted: Spread;
  readonly cost: Sample['cost'] & { readonly perAccepted: number | null };
  readonly rework: { readonly built: number; readonly redone: number };
  readonly deploys: Sample['deploys'];
}

function spreadOf(values: readonly number[]): Spread {
  const sorted = values.toSorted((a, b) => a - b);
  const rank = (share: number): number | null => sorted[Math.ceil(share * sorted.length) - 1] ?? null;
  return { count: sorted.length, median: rank(0.5), p90: rank(0.9) };
}

export function summarise(samples: readonly Sample[], now: number): Measures {
  const sum = (of: (sample: Sample) => number): number => samples.reduce((total, sample) => total + of(sample), 0);
  const waits = (on: Wait): Spread =>
    spreadOf(
      samples
        .map(({ waited, waiting }) => waited[on] + (waiting?.on === on ? now - waiting.since : 0))
        .filter((ms) => ms > 0),
    );
  const accepted = spreadOf(samples.flatMap(({ acceptedAfter }) => acceptedAfter ?? []));
  const cost = {
    usd: sum(({ cost }) => cost.usd),
    attempts: sum(({ cost }) => cost.attempts),
    unpriced: sum(({ cost }) => cost.unpriced),
  };
  return {
    items: samples.length,
    personWait: waits('person'),
    queueWait: waits('queue'),
    accepted,
    cost: {
      ...cost,
      perAccepted: accepted.count > 0 && cost.unpriced < cost.attempts ? cost.usd / accepted.count : null,
    },
    rework: { built: sum(({ writers }) => Number(writers > 0)), redone: sum(({ writers }) => Number(writers > 1)) },
    deploys: { ended: sum(({ deploys }) => deploys.ended), verified: sum(({ deploys }) => deploys.verified) },
  };
}
