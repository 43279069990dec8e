// Arriving, being reworded, being put aside and ending.
import type { Resolution, Work } from '../context.ts';
import type { WorkEvent } from '../events.ts';

export function file(work: Work, { id, filing, gaps, at }: WorkEvent<'file' | 'import' | 'handed-over'>): Work {
  return { ...work, id, filing, gaps, filedAt: at, next: filing.kind === 'research' ? 'researcher' : 'builder' };
}

export const markHistorical = (work: Work): Work => ({ ...work, historical: true });

export const amend = (work: Work, { filing, gaps }: WorkEvent<'amend'>): Work => ({ ...work, filing, gaps });

export const dispatch = (work: Work, { withoutBrief = false }: WorkEvent<'dispatch'>): Work => ({
  ...work,
  gaps: [],
  plainBrief: withoutBrief,
});

export function edit(work: Work, event: WorkEvent<'edit'>): Work {
  const { filing } = work;
  const { title = filing.title, description = filing.description, acceptance = filing.acceptance } = event;
  return { ...work, filing: { ...filing, title, description, acceptance } };
}

export const pause = (work: Work, { actor }: WorkEvent): Work => ({
  ...work,
  paused: true,
  pausedByParent: actor === 'work',
});
export const resume = (work: Work): Work => ({ ...work, paused: false, pausedByParent: false });
export const archive = (work: Work): Work => ({ ...work, archived: true, dismissed: true });
export const reactivate = (work: Work): Work => ({ ...work, archived: false, dismissed: false });
export const surface = (work: Work): Work => ({ ...work, dismissed: false });
export const discard = (work: Work): Work => ({ ...work, discarded: true });

export function resolved(work: Work, at: number, how: Pick<Resolution, 'kind'> & Partial<Resolution>): Work {
  return { ...work, resolution: { commit: null, evidence: null, at, ...how } };
}

export const resolveByArtifact = (work: Work, { at, artifact }: WorkEvent<'resolve'>): Work =>
  resolved(work, at, { kind: 'artifact', evidence: artifact });

export const resolveAsImported = (work: Work, { at }: WorkEvent): Work => resolved(work, at, { kind: 'imported' });
