import * as z from 'zod';
import { cost, phase, selection, usage } from '../attempt/index.ts';
// An item as every client sees it, whatever its table. The server derives all of it; clients derive nothing.
import { escape, observation } from '../signal/observation.ts';

const time = z.number().meta({ description: 'Milliseconds since the epoch.' });
const text = z.string().nullable();

export const stages = ['backlog', 'queued', 'working', 'review', 'release', 'attention', 'ended'] as const;

const tone = z.enum(['neutral', 'active', 'waiting', 'bad', 'good']);

export const display = z.object({
  /** Goal, job and deployment are three facts. None implies another. */
  goal: z.enum(['open', 'resolved', 'cancelled']),
  job: z.enum(['none', 'queued', 'running', 'paused', 'stopped']),
  deployment: z.enum(['none', 'landed', 'deploying', 'live', 'rolled-back']),
  lastOutcome: text,
  waitingOn: z.enum(['person', 'agent', 'system']).nullable(),
  explanation: z.string(),
  /** If true, exactly one action is primary. */
  attention: z.boolean(),
  /** Two or three words for a badge, and how to colour it. */
  label: z.string(),
  tone,
  /** Its column on a board. */
  stage: z.enum(stages),
  /** Its place in line, from 1. */
  place: z.number().nullable(),
  /** When the attempt under way began. */
  since: time.nullable(),
  /** When the wait ends by itself. */
  until: time.nullable(),
});
export type Display = z.infer<typeof display>;

export const action = z.object({
  name: z.string(),
  label: z.string(),
  primary: z.boolean(),
  /** What a person should read before they take it. */
  caution: z.string().optional(),
  input: z.record(z.string(), z.unknown()).meta({ description: 'A JSON Schema.' }),
});
export type Action = z.infer<typeof action>;

export const attempt = z.object({
  id: z.string(),
  role: z.string(),
  /** Null while it is under way. */
  outcome: text,
  /** The outcome, for a badge. */
  label: z.string(),
  tone,
  commit: text,
  selection: selection.nullable(),
  orderedAt: time,
  startedAt: time.nullable(),
  endedAt: time.nullable(),
  durationMs: z.number().nullable(),
  usage: usage.nullable(),
  /** The item's revision when it was ordered. */
  revision: z.number().nullable(),
  /** It reported after it had been given up, and decided nothing. */
  stale: z.boolean(),
  /** Only while it is under way: when it last printed something, and when its runner last showed that it lives. */
  lastActivity: z.object({ outputAt: time.nullable(), heartbeatAt: time.nullable() }).optional(),
  /** Its own words. Left out of lists. */
  report: z
    .object({ summary: z.string(), findings: z.array(z.string()), thread: text })
    .nullable()
    .optional(),
});
export type AttemptView = z.infer<typeof attempt>;

const evidence = z.object({ commit: z.string(), at: time }).nullable();

export const family = z.object({
  counts: z.record(z.string(), z.number()),
  children: z.array(
    z.object({ id: z.string(), title: z.string(), after: z.array(z.string()), status: z.string(), tone, cause: text }),
  ),
});

const incident = z.object({
  stage: z.enum(['new', 'triaged', 'fixing', 'ended']),
  severity: z.number(),
  scope: z.string(),
  signals: z.array(z.string()),
  question: text,
  remedyQuestion: text,
  decision: z.object({ by: z.string(), scope: z.string(), reason: z.string(), at: time }).nullable(),
});

const signal = z.object({
  fingerprint: z.string(),
  monitor: z.string(),
  severity: z.number(),
  isNew: z.boolean(),
  users: z.number(),
  /** False once there are so many that `users` is a lower bound. */
  usersExact: z.boolean(),
  lastDay: z.object({ count: z.number(), users: z.number() }),
  firstSeen: time,
  lastSeen: time,
  incident: text,
  ignored: z.object({ by: z.string(), reason: z.string(), at: time }).nullable(),
  escape: escape.nullable().meta({ description: 'Set if it is suspected to have come with a release.' }),
  latest: z.array(observation),
});

const run = z.object({
  /** The attempt that holds its lease, and under which generation. */
  holder: text,
  generation: z.number(),
  epoch: z.number(),
  phases: z.array(
    phase.extend({ checkpoint: z.object({ commit: z.string(), contract: z.string(), at: time }).nullable() }),
  ),
  budget: z.array(z.object({ selection, used: z.number(), of: z.number() })),
  incident: text,
  artifact: text,
  proposals: z.array(
    z.object({
      number: z.number(),
      why: z.string(),
      voids: z.array(z.string()),
      /** Left out of lists. */
      diff: z.string().optional(),
      decision: z.object({ kind: z.string(), text: z.string(), at: time }).nullable(),
    }),
  ),
});

export const item = z.object({
  id: z.string(),
  kind: z.string(),
  title: z.string(),
  description: z.string(),
  state: z.string(),
  reason: text,
  revision: z.number(),
  type: text,
  priority: text,
  source: z.object({ kind: z.string(), ref: text, details: z.record(z.string(), z.unknown()) }),
  selection: selection.nullable(),
  filedAt: time,
  occurredAt: z.object({ date: z.string(), precision: z.string() }).nullable(),
  resolution: z.object({ kind: z.string(), at: time, commit: text, evidence: text }).nullable(),
  gaps: z.array(z.object({ name: z.string(), detail: z.string() })),
  paused: z.boolean(),
  archived: z.boolean(),
  display,
  actions: z.array(action),
  attempts: z.array(attempt),
  reviewedCommit: text,
  deployedCommit: text,
  evidence: z.object({ reviewed: evidence, landed: evidence, live: evidence }),
  /** With its descendants. */
  cost,
  parent: text,
  children: z.array(z.string()),
  family: family.nullable(),
  links: z.array(z.string()),
  pull: z.object({ number: z.number(), url: z.string(), ci: z.string(), status: z.string() }).optional(),
  /** On a monitor's incident. */
  incident: incident.optional(),
  run: run.optional(),
  /** On a signal. */
  count: z.number().optional(),
  signal: signal.optional(),
  /** Left out of lists. */
  detail: z
    .object({
      acceptance: z.array(z.string()),
      findings: z.array(z.string()),
      /** Text from production or a forge. Clients frame it as untrusted. */
      untrusted: text,
      conversation: z.array(z.object({ by: z.string(), kind: z.string(), text: z.string(), at: time })),
      change: z.object({ base: z.string(), commit: z.string() }).nullable(),
      allowances: z.object({
        repairs: z.object({ used: z.number(), of: z.number() }),
        escalations: z.object({ used: z.number(), of: z.number(), next: selection.nullable() }),
      }),
    })
    .optional(),
});
export type Item = z.infer<typeof item>;
