import type { Assignment, Invocation } from './agent.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { command } from './command.ts';
import { readerOf } from './reader.ts';

const kinds = { command, codex, claude };

/** Throws a `SelectionError` if the mode is not allowed or the account is missing. */
export function invocationOf(assignment: Assignment): Invocation {
  const { item, attempt, role, head, settings } = assignment;
  const { argv, files = {}, env, withhold, transcript, verbatim = false } = kinds[settings.kind](assignment);
  return {
    argv,
    files,
    environment: (allowed) => ({
      ...Object.fromEntries(
        Object.entries(allowed).flatMap(([name, value]) =>
          value === undefined || withhold?.test(name) ? [] : [[name, value]],
        ),
      ),
      ...env,
      PAWL_ROLE: role,
      PAWL_ITEM: item,
      PAWL_ATTEMPT: attempt,
      ...(role === 'reviewer' && { PAWL_COMMIT: head }),
    }),
    reader: readerOf(transcript, verbatim),
  };
}
