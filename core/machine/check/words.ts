// A report in plain words.
import type { Failure, MutantReport, Report } from './check.ts';

const count = (number: number): string => number.toLocaleString('en');
const indented = (lines: readonly string[]): string[] =>
  lines.flatMap((line) => line.split('\n')).map((line) => `  ${line}`);
const listed = (heading: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? [[heading, ...indented(lines)].join('\n')] : [];

/** `module` is how a test would import what was checked. */
export function inWords(report: Report, module: string): string {
  const { worlds, rules, failures, stories, mutants } = report;
  // A search that was cut short may just not have come to them.
  const untaken = report.complete ? report.untaken : [];
  const verdict = (holds: boolean | null): string => (holds === null ? 'unknown' : holds ? 'holds' : 'BROKEN');
  return [
    ...listed(
      'Worlds',
      worlds.map(
        ({ name, states, complete, bounds }) =>
          `${name}: ${count(states)} states${complete ? '' : ', CUT SHORT'} (${bounds})`,
      ),
    ),
    ...listed(
      'Rules',
      rules.map(({ name, holds }) => `${verdict(holds).padEnd(8)}${name}`),
    ),
    ...listed('Rows that nothing took, so that no rule was checked on them. Add samples or events that do.', untaken),
    ...stories.unmet.flatMap(({ name, complaint }) => listed(`The story "${name}" does not come true:`, [complaint])),
    ...failures.flatMap((failure) => failureInWords(failure, module)),
    ...(mutants ? mutantsInWords(mutants) : []),
    conclusion(report),
  ].join('\n\n');
}

function failureInWords({ rule, world, complaint, trace, moves }: Failure, module: string): string[] {
  const quote = JSON.stringify;
  const test = [
    `import assert from 'node:assert/strict';`,
    `import { test } from 'node:test';`,
    `import { retrace } from 'pawl/check';`,
    `import * as tables from ${quote(module)};`,
    '',
    `test(${quote(rule)}, () => {`,
    `  const moves = [`,
    ...moves.map((move) => `    ${quote(move)},`),
    `  ];`,
    `  assert.deepEqual(retrace(tables, { world: ${quote(world)}, rule: ${quote(rule)}, moves }), []);`,
    `});`,
  ];
  const steps = trace.map((line, index) => `${index + 1}. ${line}`);
  return [
    ...listed(`${rule} is broken in "${world}". The shortest way:`, [...steps, complaint]),
    ...listed('As a test:', test),
  ];
}

function mutantsInWords({ total, killed, survivors, equivalent, wronglyListed }: MutantReport): string[] {
  return [
    `Mutants: ${killed} of ${total} killed.`,
    ...listed('Survivors. Each wants a rule or a story, or shows a needless guard:', survivors),
    ...listed(
      'Equivalent, and not counted:',
      equivalent.map(({ name, reason }) => `${name}\n  ${reason}`),
    ),
    ...listed('Listed as equivalent, but no such mutant survives:', wronglyListed),
  ];
}

function conclusion(report: Report): string {
  const { passed, complete, states, stories } = report;
  if (!complete) {
    return `Failed: the search was cut short at ${count(states)} states, so it proves nothing. Raise --max-states, or bound what grows with \`within\`.`;
  }
  const told = stories.total > 0 ? ` and ${stories.total} stories told` : '';
  const done = `all ${count(states)} states explored${told}.`;
  return passed ? `Passed: ${done}` : `Failed: ${causeOf(report)}, with ${done}`;
}

function causeOf({ failures, stories, mutants }: Report): string {
  if (failures.length > 0) return 'a rule is broken';
  if (stories.unmet.length > 0) return 'a story does not come true';
  return mutants?.survivors.length ? 'a mutant survives' : 'the list of equivalents is wrong';
}
