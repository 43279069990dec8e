import { CommanderError } from 'commander';
import { ConfigError } from '../../adapters/config/errors.ts';
import { findingAConfig, isSqliteUnbuilt, rebuildSqlite } from './advice.ts';
import { clean, note, printJson } from './terminal.ts';

/** A refusal or failure (exit 1), or bad usage (exit 2), with what can be done instead. */
export class Failure extends Error {
  readonly code: string;
  readonly exitCode: 1 | 2;
  readonly instead: readonly string[];

  constructor(code: string, message: string, instead: readonly string[] = [], exitCode: 1 | 2 = 1) {
    super(message);
    this.code = code;
    this.exitCode = exitCode;
    this.instead = instead;
  }
}

export const badUsage = (message: string, ...instead: string[]): Failure => new Failure('usage', message, instead, 2);

function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof CommanderError) {
    return badUsage(error.code === 'commander.help' ? 'Name a command.' : error.message.replace(/^error: /, ''));
  }
  if (error instanceof ConfigError) {
    const noConfig = error.code === 'config-missing' && /\.ya?ml does not exist/.test(error.message);
    const instead = noConfig ? [findingAConfig()] : [];
    return new Failure(error.code, error.message, instead, 2);
  }
  if (!(error instanceof Error)) return new Failure('failed', String(error));
  if (isSqliteUnbuilt(error)) {
    const message = `The SQLite module is not built for Node ${process.version}.`;
    return new Failure('store-unavailable', message, [`Run ${rebuildSqlite()}.`]);
  }
  // Known by name, so that a quick command need not load their modules.
  const named = ['StoreError', 'BackupError', 'HomeInUseError'].includes(error.name);
  return new Failure(named ? (error as Error & { code: string }).code : 'failed', error.message);
}

/** Says what went wrong, and gives the exit code for it. */
export function exitCodeOf(error: unknown, json: boolean): number {
  // Commander has already printed its help, version or complaint.
  const said = error instanceof CommanderError;
  if (said && error.exitCode === 0) return 0;
  const { code, message, instead, exitCode } = asFailure(error);
  if (!said) note(clean([`pawl: ${message}`, ...instead].join('\n')));
  if (json) printJson({ error: { code, message, instead } });
  if (process.env['PAWL_DEBUG']) console.error(error);
  return exitCode;
}
