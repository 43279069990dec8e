import type { Command } from 'commander';
import { loadConfig } from '../../../adapters/config/index.ts';
import { examine, type Finding } from '../doctor/check.ts';
import { edges } from '../doctor/index.ts';
import { globalsOf, type Globals } from '../globals.ts';
import { examples } from '../help.ts';
import { interruption } from '../interruption.ts';
import { clean, indent, note, paint, print, report } from '../terminal.ts';

const colours = { ok: 'green', warning: 'yellow', failed: 'red', skipped: 'dim' } as const;
const STATUS_WIDTH = 9;

export function define(command: Command): void {
  command
    .addHelpText('after', '\nIt calls no model, pushes nothing and deploys nothing. It exits 1 if an edge is broken.')
    .addHelpText('after', examples('pawl doctor', 'pawl doctor --json'))
    .action(() => doctor(globalsOf(command)));
}

function render({ name, status, detail, mend }: Finding): string {
  const body = clean(`${name}: ${detail}${mend ? `\n→ ${mend}` : ''}`);
  return paint(colours[status], status.padEnd(STATUS_WIDTH)) + indent(body, ' '.repeat(STATUS_WIDTH)).trimStart();
}

async function doctor(globals: Globals): Promise<void> {
  const config = loadConfig(globals.config);
  const say = globals.json ? note : print;
  const signal = interruption();
  const checks: Finding[] = [];

  for (const check of edges.flatMap((edge) => edge(config))) {
    const slow = setTimeout(() => note(paint('dim', `${'…'.padEnd(STATUS_WIDTH)}${check.name}`)), 2_000);
    const finding = await examine(check, checks, signal);
    clearTimeout(slow);
    signal.throwIfAborted();
    checks.push(finding);
    say(render(finding));
  }

  const failed = checks.filter(({ status }) => status === 'failed').length;
  if (failed > 0) process.exitCode = 1;
  report(globals, { ok: failed === 0, checks }, ({ ok }) =>
    ok ? '\nReady.' : `\n${failed} of ${checks.length} failed.`,
  );
}
