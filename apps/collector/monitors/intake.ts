// Stores what monitors report. This is the only code that speaks as the actor `monitor`.
import type { Monitor } from '../../../adapters/config/index.ts';
import { observe, type Reading, type Sighting } from '../../../adapters/monitors/index.ts';
import { liveness, signal } from '../../../core/signal/index.ts';
import { dayOf, MINUTE_MS } from '../../../core/time.ts';
import { secretNamed } from '../credentials.ts';
import type { Running } from '../hub.ts';
import { openCodebase, type Codebase } from './codebase.ts';
import type { Ledger } from './ledger.ts';
import { livenessId, signalId } from './names.ts';
import { lensOf, patienceOf } from './source.ts';

/** Past this many new fingerprints in a day, a monitor's further ones are counted together. */
const NEW_FINGERPRINTS_A_DAY = 2_000;
/** So many signals of one delivery are written at once, and share a sync. */
const WRITERS = 64;

export interface Intake {
  /** Resolves once all is on disk, with how many occurrences were new. */
  take(monitor: Monitor, reading: Reading): Promise<number>;
  /** A sign of life. */
  beat(monitor: Monitor): Promise<void>;
}

const asMonitor = { actor: 'monitor' };

/** Seats with keys of their own would count a user once each. */
async function userKeyOf({ settings, seats }: Running): Promise<string> {
  const own = await secretNamed(settings.current().home, 'user-key');
  return seats ? seats.agree('user-key', own) : own;
}

export function openIntake(hub: Running, ledger: Ledger): Intake {
  const { engine, settings } = hub;
  const codebase = openCodebase(hub);
  const beats = new Map<string, number>();
  const newcomers = new Map<string, { day: number; ids: Set<string> }>();
  let userKey: string | undefined;

  function admitted(monitor: string, fingerprint: string): string {
    const [day, id] = [dayOf(Date.now()), signalId(fingerprint)];
    if (newcomers.get(monitor)?.day !== day) newcomers.set(monitor, { day, ids: new Set() });
    const { ids } = newcomers.get(monitor)!;
    if (ledger.signals.has(id) || ids.has(id)) return fingerprint;
    if (ids.size >= NEW_FINGERPRINTS_A_DAY) return `${monitor}.overflow`;
    ids.add(id);
    return fingerprint;
  }

  async function store(monitor: Monitor, sighting: Sighting, { escapeIn }: Codebase): Promise<boolean> {
    const { status, observation } = sighting;
    if (status === 'resolved') {
      await engine.send(signal, signalId(sighting.fingerprint), { type: 'cleared' }, asMonitor);
      return false;
    }
    const fingerprint = admitted(monitor.id, sighting.fingerprint);
    const id = signalId(fingerprint);
    const facts = { id, monitor: monitor.id, fingerprint, observation, threshold: monitor.threshold ?? null };
    const eventId =
      fingerprint === sighting.fingerprint ? sighting.occurrence : sighting.fingerprint + sighting.occurrence;
    const sent = await engine.send(
      signal,
      id,
      { type: 'observed', ...facts, escape: escapeIn(observation) },
      { ...asMonitor, eventId },
    );
    if (!sent.ok) throw new Error(`${id} refused an occurrence. ${sent.message}`);
    // What is said only once says nothing when it is repeated: the alert may have cleared in between.
    const once = status === 'raised' ? { eventId: `${eventId}:raised` } : {};
    if (status !== 'happened') await engine.send(signal, id, { type: 'still-firing' }, { ...asMonitor, ...once });
    return !sent.repeat;
  }

  async function take(monitor: Monitor, reading: Reading): Promise<number> {
    const reports = reading.reports.filter(({ name }) => !('watchdog' in monitor && name === monitor.watchdog));
    if (reports.length === 0) return 0;
    const config = settings.current();
    userKey ??= await userKeyOf(hub);
    const known = await codebase();
    const lens = lensOf(config, monitor, { repository: known.repository, userKey });

    // Writers share one iterator, and the engine keeps each signal's events in the order in which they were sent.
    const waiting = reports.values();
    let stored = 0;
    async function write(): Promise<void> {
      for (const report of waiting) if (await store(monitor, observe(report, lens), known)) stored++;
    }
    await Promise.all(Array.from({ length: Math.min(WRITERS, reports.length) }, write));
    return stored;
  }

  /** However many signs of life there are, only a few in each stretch of patience are stored. */
  async function beat(monitor: Monitor): Promise<void> {
    const patience = patienceOf(monitor);
    if (patience === null) return;
    const pause = Math.min(patience / 4, 5 * MINUTE_MS);
    if (Date.now() - (beats.get(monitor.id) ?? 0) < pause) return;
    beats.set(monitor.id, Date.now());
    await engine.send(liveness, livenessId(monitor.id), { type: 'beat', withinMs: patience + pause }, asMonitor);
  }

  return { take, beat };
}
