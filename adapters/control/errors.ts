/** The body of an error, as the control API sends it. */
export interface Problem {
  readonly code?: string;
  readonly title?: string;
  readonly detail?: string;
  readonly [extension: string]: unknown;
}

/**
 * - `unresolved`: the port or the token could not be read, so nothing was sent.
 * - `unreachable`: a network error, a time-out or a cut body. The request may have been carried out.
 * - `unauthorized`: a 401.
 * - `refused`: any other status that is not a success.
 * - `malformed`: a success whose body is not what was asked for.
 */
export type Failure = 'unresolved' | 'unreachable' | 'unauthorized' | 'refused' | 'malformed';

/** A failed call. Its message never holds the token. */
export class ControlError extends Error {
  override readonly name = 'ControlError';
  readonly failure: Failure;
  readonly status: number | null;
  readonly problem: Problem | null;

  constructor(failure: Failure, message: string, status: number | null = null, problem: Problem | null = null) {
    super(message);
    this.failure = failure;
    this.status = status;
    this.problem = problem;
  }

  /** The API's stable name for the error, or else the kind of failure. */
  get code(): string {
    return this.problem?.code ?? this.failure;
  }

  /** Whether the same call may well succeed later, as it does once a restarted collector has written its files. */
  get transient(): boolean {
    return this.failure === 'refused' ? this.status === 429 || (this.status ?? 0) >= 500 : this.failure !== 'malformed';
  }
}
