// The owner's own program. Its result is the last line that it prints, and counts only with exit 0.
import type { AgentRole, Fault } from '../../core/attempt/index.ts';
import { type Assignment, type Plan, SelectionError, type Transcript } from './agent.ts';
import { cutShort, failure, parseJson, validate } from './answer.ts';

const faults: Readonly<Record<number, readonly [Fault, string]>> = {
  2: ['engine-down', 'it was called wrongly or is not set up'],
  75: ['rate-limited', 'it is rate-limited'],
  124: ['timed-out', 'it ran out of time'],
  126: ['engine-down', 'a program could not be run'],
  127: ['engine-down', 'a program was not found'],
};

export function command({ role, selection, settings: { argv = [] } }: Assignment): Plan {
  if (argv.length === 0) throw new SelectionError(`The agent ${selection.cli} has no argv.`);
  return { argv, transcript: transcript(role), verbatim: true };
}

function transcript(role: AgentRole): Transcript {
  let last: string | null = '';
  return {
    line(text) {
      last = text;
      return '';
    },
    answer(exit, stderr) {
      const stopped = cutShort(exit);
      if (stopped) return stopped;
      if (exit.code !== 0) {
        const [fault, meaning] = faults[exit.code ?? 1] ?? ['invalid-result', 'a result counts only with 0'];
        return failure(fault, `The agent exited with ${exit.code}: ${meaning}.`, stderr);
      }
      if (last === null) return failure('invalid-result', 'The last line that the agent printed is too long.');
      if (last === '') return failure('invalid-result', 'The agent printed no result.', stderr);
      const value = parseJson(last);
      return value === undefined
        ? failure('invalid-result', 'The last line that the agent printed is not JSON.', last)
        : validate(role, value);
    },
    spending: () => ({ usage: null, thread: null }),
  };
}
