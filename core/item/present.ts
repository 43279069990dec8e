// The parts of an item's view that are the same for every table.
import * as z from 'zod';
import type { Attempt, Report } from '../attempt/index.ts';
import type { Desk } from '../desk/index.ts';
import { actions, type AnyEvent, type EventSpec, type Machine, type Snapshot } from '../machine/index.ts';
import type { Policy } from '../policy.ts';
import type { Action, AttemptView } from './item.ts';

/** Who is looking, when, and at how much. */
export interface Viewer {
  readonly actor: string;
  readonly at: number;
  readonly policy: Policy;
  readonly desk: Desk;
  /** Reports and the conversation too, which lists leave out. */
  readonly detail: boolean;
}

/** What the table would accept from this viewer. Those in `preferred` come first, and the first of them is primary. */
export function actionsOf(
  machine: Machine,
  snapshot: Snapshot,
  { actor, at, policy }: Pick<Viewer, 'actor' | 'at' | 'policy'>,
  preferred: readonly string[],
): Action[] {
  const offered = actions(machine as Machine<string, unknown, AnyEvent & { policy: Policy }>, snapshot, {
    actor,
    at,
    policy,
  });
  const first = preferred.filter((name) => offered.includes(name));
  return [...new Set([...first, ...offered])].map((name) => {
    const spec = machine.table.events[name]!;
    return { name, label: spec.label!, primary: name === first[0], input: inputOf(spec) };
  });
}

const inputs = new WeakMap<EventSpec, Action['input']>();

function inputOf(spec: EventSpec): Action['input'] {
  if (!inputs.has(spec)) {
    const { $schema: _dialect, ...input } = z.toJSONSchema(spec.schema ?? z.object({}), { io: 'input' });
    inputs.set(spec, input);
  }
  return inputs.get(spec)!;
}

export function attemptView(attempt: Attempt, detail: boolean): AttemptView {
  const { id, role, outcome, selection, orderedAt, claimedAt, endedAt, revision, late } = attempt;
  const report = late ?? attempt.report;
  return {
    id,
    role,
    outcome,
    ...badgeOf(attempt),
    commit: report?.commit ?? null,
    selection,
    orderedAt,
    startedAt: claimedAt,
    endedAt,
    durationMs: report?.durationMs ?? null,
    usage: report?.usage ?? null,
    revision,
    stale: late !== null,
    ...(detail && {
      report: report && { summary: summaryOf(report), findings: findingsOf(report), thread: report.thread },
    }),
  };
}

/** Only a judgement in the work's favour is good news. An agent or a command that has merely finished is not. */
const badges: Readonly<Record<string, Pick<AttemptView, 'label' | 'tone'>>> = {
  approved: { label: 'Approved', tone: 'good' },
  passed: { label: 'Passed', tone: 'good' },
  changed: { label: 'Made a change', tone: 'neutral' },
  'already-satisfied': { label: 'Found nothing to change', tone: 'neutral' },
  'needs-input': { label: 'Asked a question', tone: 'waiting' },
  'needs-human': { label: 'Asked a question', tone: 'waiting' },
  direct: { label: 'Sent to a builder', tone: 'neutral' },
  'engine-down': { label: 'Agent unavailable', tone: 'bad' },
};

const setbacks = ['rejected', 'checks-failed', 'forbidden', 'missing-capability'];

function badgeOf({ outcome, claimedAt, report }: Attempt): Pick<AttemptView, 'label' | 'tone'> {
  if (outcome === null) return { label: claimedAt === null ? 'Starting' : 'Running', tone: 'active' };
  const tone = report?.type === 'failed' || setbacks.includes(outcome) ? 'bad' : 'neutral';
  return badges[outcome] ?? { label: outcome[0]!.toUpperCase() + outcome.slice(1).replaceAll('-', ' '), tone };
}

function summaryOf(report: Report): string {
  switch (report.type) {
    case 'failed':
      return report.detail;
    case 'built':
    case 'reviewed':
      return report.result.summary ?? '';
    case 'checked':
    case 'gated':
      return report.result.output;
    case 'routed':
      return report.result.reason ?? '';
    case 'drafted':
      return report.result.outcome === 'planned' ? report.result.description : report.result.question;
    case 'inspected':
    case 'researched':
      return report.result.report;
    case 'replanned':
      return report.result.why;
    case 'installed':
      return `Installed as ${report.result.digest}.`;
    case 'shipped':
      return 'The deploy command finished.';
  }
}

const findingsOf = (report: Report): string[] => (report.type === 'reviewed' ? report.result.findings : []);

export const short = (commit: string | null): string => commit?.slice(0, 10) ?? 'an unknown commit';

// Formatting a given time reads no clock.
// oxlint-disable-next-line no-restricted-globals
export const moment = (at: number): string => `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
