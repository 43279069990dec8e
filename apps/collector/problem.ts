import type { Refusal } from '../../core/machine/index.ts';

export type ProblemStatus = 400 | 401 | 403 | 404 | 409 | 413 | 429 | 500 | 503;

/** Why a request was not carried out. Clients may rely on `code`; the message is for people. */
export class Problem extends Error {
  override readonly name = 'Problem';
  readonly status: ProblemStatus;
  readonly code: string;
  /** Further members of the answer. */
  readonly more: object;

  constructor(status: ProblemStatus, code: string, message: string, more: object = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.more = more;
  }
}

export const notFound = (message: string): Problem => new Problem(404, 'not-found', message);

export const refused = ({ refusal, message }: Refusal, more?: object): Problem =>
  new Problem(refusal === 'wrong-actor' ? 403 : 409, refusal, message, more);

/** Names every fault in the message, and the first as `field`. */
export function invalid(issues: readonly { readonly field: string; readonly message: string }[]): Problem {
  const faults = issues.slice(0, 10).map(({ field, message }) => (field ? `${field}: ${message}` : message));
  return new Problem(400, 'invalid', faults.join('; ').slice(0, 2_000), { field: issues[0]?.field || undefined });
}
