// Pawl's own supervisor. It reads no message and calls no model: it goes by severity and count, as the owner set them.
import type { Config } from '../../../adapters/config/index.ts';
import type { Signal } from '../../../core/signal/index.ts';
import { work } from '../../../core/work/index.ts';
import type { Running } from '../hub.ts';
import { Problem } from '../problem.ts';
import type { Ledger } from './ledger.ts';
import { group, markSeen, newSignals } from './triage.ts';

const actor = 'supervisor';
const SIGNALS_A_PASS = 200;

/** One alert on many instances, or one exception from one place, is one problem. */
function problemOf({ monitor, tally }: Signal): string {
  const { name, frames } = tally.latest[0]!;
  return JSON.stringify([monitor, name, frames[0]?.file, frames[0]?.function]);
}

export async function triagePass(hub: Running, ledger: Ledger, bar: NonNullable<Config['triage']>): Promise<void> {
  const { streams } = await newSignals(hub, ledger, SIGNALS_A_PASS);
  const problems = new Map<string, Signal[]>();
  for (const { snapshot } of streams) {
    const { context } = snapshot;
    // One whose incident was cancelled has been judged by a person.
    const unjudged = context.incident === null;
    if (!unjudged || context.tally.severity < bar.severity || context.tally.count < bar.count) continue;
    problems.set(problemOf(context), [...(problems.get(problemOf(context)) ?? []), context]);
  }

  for (const signals of problems.values()) {
    const ids = signals.map(({ id }) => id);
    const title = `Signal ${signals[0]!.id} from the monitor "${signals[0]!.monitor}"`;
    await group(hub, ids, { title }, actor).catch((error) => {
      // Somebody else has just taken one of them.
      if (!(error instanceof Problem && error.status === 409)) throw error;
    });
  }
  await markSeen(
    hub,
    streams.map(({ id, snapshot }) => ({ id, count: snapshot.context.tally.count })),
    actor,
  );

  for (const { id, stage } of ledger.incidents.values()) {
    if (stage !== 'new') continue;
    const decided = await hub.engine.send(
      work,
      id,
      { type: 'decide', reason: 'It met the bar for triage.' },
      { actor },
    );
    if (!decided.ok) await hub.engine.send(work, id, { type: 'ask' }, { actor });
  }
}
