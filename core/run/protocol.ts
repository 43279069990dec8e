// What a run and the incident for a broken gate say to each other.
import * as z from 'zod';
import type { InputOf, Letter } from '../machine/index.ts';

const id = z.string();
const crossing = z.object({ run: id, artifact: z.string() });

export const fromRun = {
  'gate-broken': {
    by: ['run'],
    schema: z.object({ id, run: id, gate: z.string(), version: z.string(), summary: z.string() }),
  },
  /** The run has tried the gate again on the strength of this artifact, and this is how that went. */
  'gate-passed': { by: ['run'], schema: crossing },
  'gate-failed': { by: ['run'], schema: crossing },
  'run-ended': { by: ['run'], schema: z.object({ run: id }) },
};

export const toRunEvents = {
  'gate-repaired': { by: ['work'], schema: z.object({ incident: id, artifact: z.string() }) },
  'gate-abandoned': { by: ['work'], schema: z.object({ incident: id }) },
};

export const toRun = (run: string, event: InputOf<typeof toRunEvents>): Letter => ({ machine: 'run', id: run, event });

/** One incident for each gate and version, however many runs hit it. */
export const gateIncident = (version: string): string => `inc-gate-${version.slice(0, 12)}`;
