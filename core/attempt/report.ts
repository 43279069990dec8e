// How an attempt ended, as its runner stores it and as the table receives it. A report states facts and decides nothing.
import * as z from 'zod';
import {
  builderResult,
  inspectorResult,
  operatorResult,
  plannerResult,
  proposerResult,
  researcherResult,
  reviewerResult,
} from './results.ts';
import type { Role } from './roles.ts';

export const hash = z.string().regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/, 'must be a whole commit hash');

/** Null means that the agent did not say. It never means zero. */
export const usage = z.object({
  inputTokens: z.number().nonnegative().nullable(),
  outputTokens: z.number().nonnegative().nullable(),
  costUsd: z.number().nonnegative().nullable(),
});
export type Usage = z.infer<typeof usage>;

/** The ways in which a process can end without a result. */
export const fault = z.enum([
  'admission-failed',
  'setup-failed',
  'rate-limited',
  'limit-reached',
  'timed-out',
  'engine-down',
  'invalid-result',
  'interrupted',
  'deploy-failed',
]);
export type Fault = z.infer<typeof fault>;

const facts = {
  attempt: z.string(),
  durationMs: z.number().nonnegative().nullable(),
  usage: usage.nullable(),
  /** The agent's own name for its conversation, for continuing it by hand. */
  thread: z.string().max(200).nullable(),
};

/** For a writer, the anchored commit of its tree (`base` itself if unchanged). For other roles, what they were given. */
const tree = { base: hash, commit: hash };

export const reports = {
  built: z.object({
    ...facts,
    ...tree,
    result: builderResult,
    /** In a run: the tree is the one that the writer was given. */
    unchanged: z.boolean().optional(),
    /** In a run: the paths that it changed although a gate protects them. */
    trespass: z.array(z.string()).max(100).optional(),
  }),
  checked: z.object({
    ...facts,
    ...tree,
    result: z.object({ passed: z.boolean(), output: z.string().max(16_000), canary: z.boolean().optional() }),
  }),
  reviewed: z.object({ ...facts, ...tree, result: reviewerResult }),
  routed: z.object({ ...facts, ...tree, result: operatorResult }),
  drafted: z.object({ ...facts, ...tree, result: plannerResult }),
  inspected: z.object({ ...facts, ...tree, result: inspectorResult }),
  researched: z.object({ ...facts, ...tree, result: researcherResult }),
  gated: z.object({
    ...facts,
    ...tree,
    result: z.object({
      outcome: z.enum(['passed', 'target-defect', 'gate-defective', 'contract-defect']),
      summary: z.string().max(16_000),
      output: z.string().max(16_000),
      /** A digest of the gate's name, its argv and its protected paths as they stand at the tip of the branch. */
      version: z.string().regex(/^[0-9a-f]{64}$/),
      /** A digest of the failure, less what differs from one run to the next, such as times. */
      signature: z.string().max(64),
    }),
  }),
  replanned: z.object({ ...facts, ...tree, result: proposerResult }),
  /** A repaired gate is in place, and this is the digest of its machinery. */
  installed: z.object({ ...facts, ...tree, result: z.object({ digest: z.string().max(64) }) }),
  /** The deploy command exited 0. That is not yet a deployment: the live system has still to report the hash. */
  shipped: z.object({ ...facts, ...tree }),
  failed: z.object({
    ...facts,
    // Null where the attempt ended before it had a tree.
    base: hash.nullable(),
    commit: hash.nullable(),
    fault,
    detail: z.string().max(16_000),
    /** When a rate limit lifts, if the provider said. */
    resetsAt: z.number().nullable(),
  }),
};

export type ReportType = keyof typeof reports;
export type Report<T extends ReportType = ReportType> = { [K in T]: { type: K } & z.infer<(typeof reports)[K]> }[T];

/** The report that each role sends when it has a result. */
export const reportOf = {
  builder: 'built',
  fixer: 'built',
  resolver: 'built',
  proposer: 'replanned',
  gate: 'gated',
  install: 'installed',
  checks: 'checked',
  reviewer: 'reviewed',
  operator: 'routed',
  planner: 'drafted',
  inspector: 'inspected',
  researcher: 'researched',
  deploy: 'shipped',
} as const satisfies Record<Role, ReportType>;
