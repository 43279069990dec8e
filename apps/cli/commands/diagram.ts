import { writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { Option, type Command } from 'commander';
import { machinesIn } from '../../../core/machine/check/index.ts';
import { toDot, toMermaid, toReference, toSvg } from '../../../core/machine/diagram/index.ts';
import type { Table } from '../../../core/machine/index.ts';
import { badUsage } from '../failure.ts';
import { globalsOf } from '../globals.ts';
import { examples } from '../help.ts';
import { loadTables } from '../tables.ts';
import { clean, report } from '../terminal.ts';

const formats = {
  svg: toSvg,
  dot: toDot,
  mermaid: toMermaid,
  markdown: toReference,
  async xstate(table: Table): Promise<string> {
    const { toXState } = await import('../../../core/machine/xstate.ts');
    return `${JSON.stringify(toXState(table).definition, null, 2)}\n`;
  },
};
type Format = keyof typeof formats;

const byExtension: Readonly<Record<string, Format>> = {
  '.dot': 'dot',
  '.gv': 'dot',
  '.mmd': 'mermaid',
  '.md': 'markdown',
  '.json': 'xstate',
};

interface Flags {
  readonly table?: string;
  readonly format?: Format;
  readonly output?: string;
}

export function define(command: Command): void {
  command
    .argument('[table-or-module]', "one of Pawl's tables (default: work), or a JavaScript module that exports a table")
    .option('--table <name>', 'which table, where the module has several')
    .addOption(new Option('--format <name>', "default: by the output's name, else svg").choices(Object.keys(formats)))
    .option('-o, --output <file>', 'write it there, not to standard output')
    .addHelpText(
      'after',
      examples(
        'pawl diagram -o work.svg',
        'pawl diagram desk --format markdown',
        'pawl diagram ./refund.mjs --format mermaid',
      ),
    )
    .action(async (subject: string | undefined, flags: Flags) => {
      const { output, format = byExtension[extname(output ?? '').toLowerCase()] ?? 'svg' } = flags;
      const table = await choose(subject, flags.table);
      const diagram = await formats[format](table);
      if (output) writeFileSync(output, diagram);
      const result = { table: table.name, format, ...(output ? { file: output } : { diagram }) };
      report(globalsOf(command), result, () => clean(output ? `Wrote ${output}.` : diagram.trimEnd()));
    });
}

async function choose(subject: string | undefined, flagged: string | undefined): Promise<Table> {
  const isModule = subject !== undefined && /[./\\]/.test(subject);
  const tables = machinesIn(await loadTables(isModule ? subject : undefined)).map(({ table }) => table);
  const name = flagged ?? (isModule ? undefined : (subject ?? 'work'));
  const [table, ...others] = tables.filter((candidate) => name === undefined || candidate.name === name);
  if (table && others.length === 0) return table;
  const known = `The tables are: ${tables.map((candidate) => candidate.name).join(', ')}.`;
  throw badUsage(table ? 'Say which table to draw, with --table NAME.' : `There is no table "${name}".`, known);
}
