import { resolve } from 'node:path';
import type { Command } from 'commander';
import { shellWord } from '../../core/shell.ts';

/** The flags that every command takes. */
export interface Globals {
  /** An absolute path. */
  readonly config: string;
  readonly json: boolean;
  /** How to call `pawl` on the same config, for hints that can be pasted. */
  readonly pawl: string;
}

export function globalsOf(command: Command): Globals {
  const { config, json = false } = command.optsWithGlobals<{ config: string; json?: boolean }>();
  const flagged = command.getOptionValueSourceWithGlobals('config') === 'cli';
  return { config: resolve(config), json, pawl: flagged ? `pawl --config ${shellWord(config)}` : 'pawl' };
}
