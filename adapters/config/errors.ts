/** Which source is broken, and how. Over HTTP it is the `code` of a 503. */
export type ConfigFault =
  | 'config-missing'
  | 'config-invalid'
  | 'accounts-missing'
  | 'accounts-malformed'
  | 'accounts-empty'
  | 'accounts-duplicate';

/** The owner's files cannot be used as they stand. A command exits 2; the collector answers 503. */
export class ConfigError extends Error {
  override readonly name = 'ConfigError';
  readonly code: ConfigFault;

  constructor(code: ConfigFault, message: string) {
    super(message);
    this.code = code;
  }
}

export type SelectionField = 'cli' | 'model' | 'effort' | 'account' | 'unsafe' | 'type';

/** A request names something that the config does not offer. The collector answers 400. */
export class SelectionError extends Error {
  override readonly name = 'SelectionError';
  readonly code = 'invalid-selection';
  readonly field: SelectionField;
  /** The message without the field's name. */
  readonly complaint: string;

  constructor(field: SelectionField, complaint: string) {
    super(`${field}: ${complaint}`);
    this.field = field;
    this.complaint = complaint;
  }
}
