import type { Letter, Snapshot } from '../../machine/index.ts';
import { toSignal } from '../../signal/protocol.ts';
import { toLadder, toQuestion } from '../../trust/protocol.ts';
import { DEFAULT_AFTER_MS, scopeOf } from '../../trust/rungs.ts';
import type { Work } from '../context.ts';
import type { WorkEvent } from '../events.ts';
import { fixClassOf } from './context.ts';
import { rungFor } from './guards.ts';
import { questionId } from './updates.ts';

export interface Listen {
  readonly ticket: number;
  readonly since: number;
  readonly signals: readonly { readonly id: string; readonly monitor: string }[];
}

export const monitoredEffects = {
  putQuestion: { letters: putQuestion },
  withdrawQuestion: {
    letters: ({ monitored }: Work): Letter[] => toQuestion(monitored!.question!, { type: 'withdraw' }),
  },
  askLadder: {
    letters: ({ id, monitored }: Work): Letter[] =>
      toLadder({ type: 'fix-wanted', item: id, ticket: monitored!.admission!.ticket, severity: monitored!.severity }),
  },
  leaveLadder: { letters: ({ id }: Work): Letter[] => toLadder({ type: 'fix-withdrawn', item: id }) },
  demote: { letters: ({ monitored }: Work): Letter[] => toLadder({ type: 'correct', class: fixClassOf(monitored!) }) },
  watchSignals: {
    letters: ({ id, monitored }: Work): Letter[] =>
      monitored!.signals.map((signal) =>
        toSignal(signal.id, { type: 'watch', incident: id, since: monitored!.watch!.since }),
      ),
  },
  releaseSignals: { letters: releaseSignals },
  turnAway: {
    letters: ({ id }: Work, { sighting }: WorkEvent<'signal-joined'>): Letter[] => [
      toSignal(sighting.id, { type: 'incident-ended', incident: id, fixedAt: null }),
    ],
  },
  listen: {
    target: 'monitors',
    data: ({ tickets, monitored }: Work): Listen => ({
      ticket: tickets,
      since: monitored!.watch!.since,
      signals: monitored!.signals.map(({ id, monitor }) => ({ id, monitor })),
    }),
  },
};

function putQuestion(work: Work, event: WorkEvent<'ask' | 'ask-remedy' | 'remediate'>): Letter[] {
  const id = questionId(work);
  const remedy = event.type === 'ask' ? null : event.remedy;
  const asked = event.type === 'remediate' ? null : event;
  const hasDefault = asked !== null && rungFor(work, asked) >= 2;
  const warning = remedy === null && event.policy.release === 'merge' ? 'In this project a merge goes live.' : '';
  return toQuestion(id, {
    type: 'put',
    decided: asked === null,
    asking: {
      id,
      about: remedy === null ? 'fix' : 'remediation',
      asker: work.id,
      scope: scopeOf(work.monitored!.severity),
      title: `${remedy === null ? 'Fix' : `Run "${remedy}" for`}: ${work.filing.title}?`,
      text: `${asked?.text ?? ''}\n\n${warning}`.trim(),
      by: event.actor,
      remedy,
      fallback: hasDefault
        ? { choice: asked.default ?? 'yes', at: asked.deadline ?? event.at + DEFAULT_AFTER_MS }
        : null,
    },
  });
}

/** A watched fix dates from when it went live, and any other resolution from when it was made. */
function releaseSignals({ id, monitored, resolution }: Work): Letter[] {
  const quietSince = resolution?.kind === 'artifact' ? resolution.at : monitored?.watch?.since;
  const fixedAt = resolution === null ? null : (quietSince ?? resolution.at);
  return (monitored?.signals ?? []).map((signal) =>
    toSignal(signal.id, { type: 'incident-ended', incident: id, fixedAt }),
  );
}

function standingRemedyQuestion({ state, context }: Snapshot<string, Work>): string | null {
  return state === 'resolved' || state === 'cancelled' ? null : (context.monitored?.remedyQuestion ?? null);
}

/** Left open, its default would restart production for an incident that has changed or gone. */
export function withdrawLapsedRemedy(before: Snapshot<string, Work>, after: Snapshot<string, Work>): Letter[] {
  const asked = standingRemedyQuestion(before);
  return asked === null || asked === standingRemedyQuestion(after) ? [] : toQuestion(asked, { type: 'withdraw' });
}
