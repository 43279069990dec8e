// Monitoring as a whole: intake, the rounds that feed it, and what is known of each monitor.
import { scrub } from '../../../adapters/monitors/index.ts';
import { unownedAt } from '../../../core/signal/index.ts';
import { MINUTE_MS } from '../../../core/time.ts';
import { messageOf } from '../../runner/ending.ts';
import type { Running } from '../hub.ts';
import { openIntake, type Intake } from './intake.ts';
import { openLedger, type Ledger } from './ledger.ts';
import { triagePass } from './pass.ts';
import { keepRounds, roundsOf, type Round } from './rounds.ts';

export interface Monitoring {
  readonly intake: Intake;
  readonly ledger: Ledger;
  /** What last went wrong with each monitor itself, until something goes well. */
  readonly troubles: ReadonlyMap<string, string>;
  readonly tell: (monitor: string, trouble: unknown) => void;
}

/** An incident becomes unowned through time alone, so no commit tells anyone of it. */
function watchForUnowned({ feed }: Running, { incidents }: Ledger): Round {
  async function run(): Promise<void> {
    const ages = [...incidents.values()].map((incident) => Date.now() - unownedAt(incident));
    if (ages.some((age) => age >= 0 && age < 2 * MINUTE_MS)) feed.publish({ type: 'panels' });
  }
  return { name: 'unowned', setting: null, everyMs: MINUTE_MS, run, tell: () => {} };
}

export async function openMonitoring(hub: Running): Promise<Monitoring> {
  const { settings, feed, report } = hub;
  const ledger = await openLedger(hub);
  const intake = openIntake(hub, ledger);
  const troubles = new Map<string, string>();

  function tell(monitor: string, error: unknown): void {
    const trouble = error === null ? undefined : scrub(messageOf(error)).slice(0, 1_000);
    if (trouble === troubles.get(monitor)) return;
    if (trouble === undefined) troubles.delete(monitor);
    else troubles.set(monitor, trouble);
    feed.publish({ type: 'panels' });
  }

  function wanted(): Round[] {
    const { monitors, triage } = settings.current();
    const rounds = monitors.flatMap((monitor) => roundsOf(hub, intake, monitor, (error) => tell(monitor.id, error)));
    if (monitors.length > 0) rounds.push(watchForUnowned(hub, ledger));
    if (!triage) return rounds;
    const run = (): Promise<void> => triagePass(hub, ledger, triage);
    return [
      ...rounds,
      {
        name: 'triage',
        setting: triage,
        everyMs: triage.every,
        run,
        tell: (error) => error && report(error, 'the triage pass'),
      },
    ];
  }

  keepRounds(hub, wanted);
  return { intake, ledger, troubles, tell };
}
