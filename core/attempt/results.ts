// What an agent must answer, by role. Prose decides nothing: only a value that passes one of these counts.
import * as z from 'zod';
import type { AgentRole } from './roles.ts';

const sentence = z.string().max(16_000);
const document = z.string().min(1).max(200_000);

export const builderResult = z.object({
  outcome: z.enum(['changed', 'already-satisfied', 'needs-input', 'forbidden', 'missing-capability']),
  summary: sentence.default(''),
});

export const reviewerResult = z.object({
  verdict: z.enum(['approved', 'rejected']),
  commit: z.string().max(200),
  findings: z.array(sentence).max(200).default([]),
  summary: sentence.optional(),
});

export const childPlan = z.object({
  key: z.string().min(1).max(200),
  title: z.string().trim().min(1).max(1_000),
  description: z.string().max(64_000).default(''),
  after: z.array(z.string().max(200)).max(1_000).default([]),
});
export type ChildPlan = z.infer<typeof childPlan>;

export const operatorResult = z.discriminatedUnion('decision', [
  z.object({ decision: z.literal('direct'), reason: sentence.optional() }),
  z.object({ decision: z.literal('needs-human'), question: sentence.min(1), reason: sentence.optional() }),
  z.object({ decision: z.literal('split'), children: z.array(childPlan).max(1_000), reason: sentence.optional() }),
]);

export const plannerResult = z.discriminatedUnion('outcome', [
  z.object({ outcome: z.literal('needs-input'), question: sentence.min(1) }),
  z.object({
    outcome: z.literal('planned'),
    title: z.string().trim().min(1).max(1_000),
    description: document,
    acceptance: z.array(sentence).min(1).max(100),
  }),
]);

export const inspectorResult = z.object({ report: document, question: sentence.min(1).optional() });

export const researcherResult = z.object({ report: document });

export const phase = z.object({
  name: z.string().trim().min(1).max(200),
  brief: z.string().trim().min(1).max(32_000),
  gate: z.string().min(1).max(200),
});
export type Phase = z.infer<typeof phase>;
export const phases = z.array(phase).min(1).max(100);

/** The whole plan as it should be. Pawl works out the diff and which checkpoints it voids, so neither can be misstated. */
export const proposerResult = z.object({ phases, why: sentence.min(1) });

export const results = {
  builder: builderResult,
  fixer: builderResult,
  resolver: builderResult,
  proposer: proposerResult,
  reviewer: reviewerResult,
  operator: operatorResult,
  planner: plannerResult,
  inspector: inspectorResult,
  researcher: researcherResult,
} satisfies Record<AgentRole, z.ZodType>;

export type Result<R extends AgentRole = AgentRole> = z.infer<(typeof results)[R]>;
