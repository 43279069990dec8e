import * as z from 'zod';
import { type AgentRole, type Fault, results } from '../../core/attempt/index.ts';
import type { Answer, Exit, Failure } from './agent.ts';

/** Cuts between words, since half of a secret would get past the redaction that comes later. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const kept = text.slice(0, Math.max(text.lastIndexOf(' ', length), text.lastIndexOf('\n', length), 0));
  return `${kept} … (${text.length - kept.length} more characters)`;
}

/** `said` is the agent's or the provider's own account, if there is one. */
export const failure = (fault: Fault, sentence: string, said = '', resetsAt: number | null = null): Failure => ({
  ok: false,
  fault,
  detail: said === '' ? sentence : `${sentence}\n${clip(said, 4_000)}`,
  resetsAt,
});

/** The endings that mean the same for every kind, whatever the agent printed. */
export function cutShort({ timedOut, signal }: Exit): Failure | null {
  if (timedOut) return failure('timed-out', 'The agent was still at work at its deadline.');
  return signal === null ? null : failure('interrupted', `The agent was ended by ${signal}.`);
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function validate(role: AgentRole, value: unknown): Answer {
  const parsed = results[role].safeParse(value);
  return parsed.success
    ? { ok: true, result: parsed.data }
    : failure('invalid-result', `The answer is not a valid ${role} result.`, z.prettifyError(parsed.error));
}
