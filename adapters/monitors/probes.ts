// What one run of a scheduled probe means.
import * as z from 'zod';
import { exceptionIn } from './errors.ts';
import { id, instant, text } from './fields.ts';
import { IntakeError, numberedLines, paragraphs, parseJson, type Reading, type Report } from './report.ts';

export interface ProbeRun {
  readonly monitor: string;
  readonly kind: 'url' | 'command';
  /** The level of a failure that names none. */
  readonly level: string;
  readonly startedAt: number;
  /** How it failed, as the rest of a sentence; null for exit 0 or a 2xx status. */
  readonly failure: string | null;
  readonly stdout: string;
  readonly stderr: string;
  readonly truncated: boolean;
}

/** A command that can tell problems apart prints one of these on a line for each. */
const problem = z.object({
  fingerprint: id,
  message: z.string(),
  name: text,
  level: text,
  id: id.nullish(),
  at: instant.nullish(),
  user: id.nullish(),
  release: text,
});

function listed(run: ProbeRun): Report[] {
  const lines = numberedLines(run.stdout).filter(({ line }) => /^\s*\{/.test(line) && line.includes('"fingerprint"'));
  if (lines.length > 0 && run.truncated) throw new IntakeError('invalid-payload', 'The probe printed over 64 KiB.');
  return lines.map(({ line, number }): Report => {
    const found = parseJson(problem, line.trim(), `Line ${number} of the probe's output`);
    return {
      key: found.fingerprint,
      occurrence: found.id ?? (found.at ? line.trim() : `${run.startedAt}:${number}`),
      status: 'happened',
      happenedAt: found.at ?? run.startedAt,
      level: found.level ?? run.level,
      name: found.name ?? exceptionIn(found.message) ?? found.fingerprint,
      message: found.message,
      release: found.release,
      user: found.user,
    };
  });
}

function failed({ monitor, failure, stdout, stderr, startedAt, level }: ProbeRun): Report {
  const message = paragraphs(`The probe ${failure}.`, stderr, stdout);
  const name = exceptionIn(message) ?? `${monitor} failed`;
  return {
    key: 'failed',
    occurrence: String(startedAt),
    status: 'happened',
    happenedAt: startedAt,
    level,
    name,
    message,
  };
}

/** Throws an `IntakeError` if the probe itself is broken, which says nothing about production either way. */
export function readProbe(run: ProbeRun): Reading {
  if (/^exited 12[67]$/.test(run.failure ?? '')) {
    throw new IntakeError('invalid-payload', `The probe could not be run: it ${run.failure}.`);
  }
  const reports = run.kind === 'command' ? listed(run) : [];
  return { reports: reports.length === 0 && run.failure !== null ? [failed(run)] : reports };
}
