import type { Report } from '../attempt/index.ts';
import type { Work } from './context.ts';

/** Why a reviewer's result is no verdict on this change, or null if it is one. No verdict neither approves nor rejects. */
export function flawInVerdict({ change }: Work, { commit, result }: Report<'reviewed'>): string | null {
  if (commit !== change?.commit) return `The review was of ${commit}, not of the change.`;
  if (result.commit !== commit) return `The verdict names "${result.commit}" in place of the whole hash ${commit}.`;
  if (result.verdict === 'approved' && result.findings.length > 0) return 'The verdict approves, yet lists findings.';
  return null;
}
