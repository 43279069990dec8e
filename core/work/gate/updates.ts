import type { Work } from '../context.ts';
import type { WorkEvent } from '../events.ts';
import { filingOf } from '../filing.ts';
import { failed } from '../updates/failures.ts';
import { resolved } from '../updates/filing.ts';
import type { GateRepair } from './repair.ts';

const noting = (work: Work, facts: Partial<GateRepair>): Work => ({ ...work, gate: { ...work.gate!, ...facts } });

export function open(work: Work, { id, run, gate: name, version, summary, at }: WorkEvent<'gate-broken'>): Work {
  const filing = filingOf({
    kind: 'incident',
    title: `The gate "${name}" is broken`,
    description:
      'The gate says that its own machinery is at fault. Mend that, without weakening what the gate demands.',
    priority: 'P1',
    source: { kind: 'gate', ref: name, details: { version } },
  });
  const gate = { name, version, runs: [], installed: null, artifact: null, verified: false };
  const trouble = {
    reason: 'checks-failed',
    detail: `The run ${run} was stopped by it.`,
    findings: [summary],
    untrusted: null,
  } as const;
  return { ...work, id, filing, filedAt: at, gate, trouble };
}

export function addRun(work: Work, { run }: WorkEvent<'gate-broken'>): Work {
  const including = (runs: readonly string[]): string[] => [...new Set([...runs, run])];
  return noting({ ...work, links: including(work.links) }, { runs: including(work.gate!.runs) });
}

export const removeRun = (work: Work, { run }: WorkEvent<'run-ended'>): Work =>
  noting(work, { runs: work.gate!.runs.filter((id) => id !== run) });

export const recordInstall = (work: Work, { result }: WorkEvent<'installed'>): Work =>
  noting(work, { installed: result.digest, artifact: null, verified: false });

export const recordArtifact = (work: Work, { artifact }: WorkEvent<'signed'>): Work => noting(work, { artifact });

export const acceptArtifact = (work: Work): Work => noting(work, { verified: true });

export const recordUnattested = (work: Work, { detail }: WorkEvent<'artifact-refused'>): Work =>
  failed(work, 'deploy-failed', `The repair could not be attested. ${detail}`);

export const recordReplay = (work: Work): Work =>
  failed(work, 'deploy-failed', 'The repair could not be attested. Its artifact was signed for something else.');

export const recordEmptyRepair = (work: Work): Work =>
  failed(work, 'invalid-result', 'Nothing was changed, so the gate is as broken as it was.', { role: 'builder' });

export const regress = (work: Work): Work =>
  failed(noting(work, { verified: false }), 'regressed', 'The gate is still broken after its repair.', {
    salvage: work.change,
  });

export const resolveByGate = (work: Work, { at }: WorkEvent): Work =>
  resolved(work, at, { kind: 'gate-passed', commit: work.landed!.commit, evidence: work.gate!.artifact });
