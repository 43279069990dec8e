// The incident for a broken gate: what it remembers, is told, asks and orders.
import * as z from 'zod';
import { hash } from '../../attempt/index.ts';
import type { Letter } from '../../machine/index.ts';
import { fromRun, toRun } from '../../run/protocol.ts';
import type { Work } from '../context.ts';
import type { WorkEvent } from '../events.ts';
import { guard } from '../guard.ts';

export interface GateRepair {
  readonly name: string;
  readonly version: string;
  /** The runs that have hit it, and have not ended. */
  readonly runs: readonly string[];
  /** The digest of the machinery as it was installed. */
  readonly installed: string | null;
  /** Pawl's signed account of the repair, and whether that has been verified. */
  readonly artifact: string | null;
  readonly verified: boolean;
}

/** What an artifact attests. */
export const claims = z.object({
  incident: z.string(),
  commit: hash,
  canary: z.enum(['passed', 'none']),
  installed: z.string(),
});
export type Claims = z.infer<typeof claims>;

const by = ['system'];

export const gateEvents = {
  ...fromRun,
  signed: { by, schema: z.object({ ticket: z.number(), artifact: z.string() }) },
  /** The edge has checked the signature. The table checks that it is for this repair, and new. */
  'artifact-verified': { by, schema: z.object({ ticket: z.number(), claims }) },
  'artifact-refused': { by, schema: z.object({ ticket: z.number(), detail: z.string() }) },
};

/** It is attested, but no run is left that could show it to work. */
export const isStranded = ({ gate }: Work): boolean => gate?.verified === true && gate.runs.length === 0;

export const gateGuards = {
  mendsGate: guard('This is not the repair of a gate.', ({ gate }) => gate !== null),
  leavesGatesAlone: guard('The repair of a gate is resolved only when that gate passes.', ({ gate }) => gate === null),
  provisional: guard('No repair of a gate has been verified.', ({ gate }) => gate?.verified === true),
  attestsThisRepair: guard<'artifact-verified'>('That artifact is for another repair.', (work, event): boolean =>
    Object.entries(claimsOf(work)).every(([name, value]) => event.claims[name as keyof Claims] === value),
  ),
  onThisRepair: guard<'gate-passed' | 'gate-failed'>(
    'The run did not resume on this repair.',
    ({ gate }, { artifact }) => artifact === gate!.artifact,
  ),
};

type Complaint = WorkEvent<'gate-broken' | 'gate-failed'>;

const repaired = ({ id, gate }: Work, run: string): Letter =>
  toRun(run, { type: 'gate-repaired', incident: id, artifact: gate!.artifact! });
const abandoned = ({ id }: Work, run: string): Letter => toRun(run, { type: 'gate-abandoned', incident: id });

export const gateEffects = {
  /** Answer: `signed` or `artifact-refused`. */
  sign: {
    target: 'artifacts',
    data: (work: Work): { ticket: number; claims: Claims } => ({ ticket: work.tickets, claims: claimsOf(work) }),
  },
  /** Answer: `artifact-verified` or `artifact-refused`. */
  authenticate: {
    target: 'artifacts',
    data: ({ tickets, gate }: Work): { ticket: number; artifact: string } => ({
      ticket: tickets,
      artifact: gate!.artifact!,
    }),
  },
  resumeRuns: { letters: (work: Work): Letter[] => work.gate!.runs.map((run) => repaired(work, run)) },
  resumeRun: { letters: (work: Work, { run }: Complaint): Letter[] => [repaired(work, run)] },
  abandonRuns: { letters: (work: Work): Letter[] => (work.gate?.runs ?? []).map((run) => abandoned(work, run)) },
  abandonRun: { letters: (work: Work, { run }: Complaint): Letter[] => [abandoned(work, run)] },
};

function claimsOf({ id, gate, landed, attempts }: Work): Claims {
  const checked = attempts.findLast(({ outcome }) => outcome === 'passed')?.report;
  const canary = checked?.type === 'checked' && checked.result.canary === true ? 'passed' : 'none';
  return { incident: id, commit: landed!.commit, canary, installed: gate!.installed! };
}
