// How a commit's required checks stand. One may be reported as a check run, as a status, or as both.
import * as z from 'zod';
import type { GitHub } from './client.ts';
import { readProtection } from './protection.ts';

type Result = 'pending' | 'passed' | 'failed';

interface Report {
  readonly name: string;
  /** Null for a status, which names no app. */
  readonly app: number | null;
  readonly result: Result;
  readonly words: readonly (string | null)[];
}

export interface Checks {
  readonly ci: Result | 'none';
  readonly failures: readonly string[];
}

const text = z.string().nullable();

const run = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: text,
  html_url: text,
  app: z.object({ id: z.number() }).nullable(),
  output: z.object({ title: text, summary: text, text }),
});
const runs = z.object({ check_runs: z.array(run) }).transform((page) => page.check_runs);

const status = z.object({ context: z.string(), state: z.string(), description: text, target_url: text });
const statuses = z.object({ statuses: z.array(status) }).transform((page) => page.statuses);

function resultOf(word: string | null): Result {
  if (word === null || word === 'pending') return 'pending';
  return ['success', 'neutral', 'skipped'].includes(word) ? 'passed' : 'failed';
}

async function reportsOn(github: GitHub, ref: string): Promise<Report[]> {
  const ran = await github.list('/commits/{ref}/check-runs', { ref, filter: 'latest' }, runs);
  const stated = await github.list('/commits/{ref}/status', { ref }, statuses);
  // Each suite has its own latest run, and a workflow that was cancelled for a newer one leaves its suite behind.
  const latest = new Map(ran.toSorted((a, b) => a.id - b.id).map((one) => [`${one.app?.id} ${one.name}`, one]));
  return [
    ...[...latest.values()].map(({ name, app, conclusion, output, html_url }) => ({
      name,
      app: app?.id ?? null,
      result: resultOf(conclusion),
      words: [`${name}: ${conclusion}`, html_url, output.title, output.summary, output.text],
    })),
    ...stated.map(({ context, state, description, target_url }) => ({
      name: context,
      app: null,
      result: resultOf(state),
      words: [`${context}: ${state}`, target_url, description],
    })),
  ];
}

export async function readChecks(github: GitHub, branch: string, commit: string): Promise<Checks> {
  const { checks } = await readProtection(github, branch);
  if (checks.length === 0) return { ci: 'none', failures: [] };
  const reports = await reportsOn(github, commit);
  const answers = checks.map(({ name, app }) =>
    reports.filter((report) => report.name === name && (app === null || (report.app ?? app) === app)),
  );
  const counted = [...new Set(answers.flat())];
  // Waiting for the last of them lets one repair see every failure.
  if (counted.some(({ result }) => result === 'pending')) return { ci: 'pending', failures: [] };
  const failures = counted.flatMap(({ result, words }) =>
    result === 'failed' ? words.filter(Boolean).join('\n') : [],
  );
  if (failures.length > 0) return { ci: 'failed', failures };
  return { ci: answers.every((found) => found.length > 0) ? 'passed' : 'pending', failures };
}
