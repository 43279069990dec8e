import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Command } from 'commander';
import { loadConfig } from '../../../adapters/config/index.ts';
import { type Counts, type Summary, sendHistory } from '../../../adapters/history/send.ts';
import * as history from '../../../adapters/history/source.ts';
import { badUsage, Failure } from '../failure.ts';
import { globalsOf } from '../globals.ts';
import { examples } from '../help.ts';
import { withCollector } from '../session.ts';
import { clean, note, report } from '../terminal.ts';

interface Flags {
  readonly manifest?: string;
  readonly writeManifest?: string | true;
  readonly source?: string;
  readonly dryRun?: true;
}

export function define(command: Command): void {
  command
    .argument('<file>', 'JSON Lines, one past incident a row')
    .option('--manifest <file>', "the file's label, row count and SHA-256")
    .option('--write-manifest [file]', 'check the file and write its manifest; import nothing')
    .option('--source <label>', "the label for a new manifest (default: the file's name)")
    .option('--dry-run', 'report what an import would do, and write nothing')
    .addHelpText(
      'after',
      examples(
        'pawl import history.jsonl --manifest history.json --write-manifest',
        'pawl import history.jsonl --manifest history.json --dry-run',
        'pawl import history.jsonl --manifest history.json',
      ),
    )
    .action(async (file: string, flags: Flags) => {
      const manifest = typeof flags.writeManifest === 'string' ? flags.writeManifest : flags.manifest;
      if (!manifest) throw badUsage('Name the manifest with --manifest FILE.', '--write-manifest makes one.');
      try {
        await (flags.writeManifest ? writeManifest : run)(command, file, manifest, flags);
      } catch (error) {
        if (!(error instanceof history.HistoryError)) throw error;
        throw new Failure(error.code, `${file} was refused, and nothing was written:\n${error.message}`);
      }
    });
}

function read(file: string): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw badUsage(`There is no file ${file}.`);
  if (stats.size > history.MAX_BYTES) throw new history.HistoryError([`${file} is larger than 64 MiB. Split it.`]);
  return readFileSync(file);
}

async function writeManifest(command: Command, file: string, path: string, { source, dryRun }: Flags): Promise<void> {
  const globals = globalsOf(command);
  // Only a manifest is overwritten: the two paths are easily swapped.
  const earlier = existsSync(path) && statSync(path).size > 0 ? history.readManifest(read(path)) : undefined;
  const { statuses } = loadConfig(globals.config).import;
  const manifest = history.manifestOf(read(file), source ?? earlier?.source ?? basename(file), statuses);
  if (!dryRun) writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
  report(globals, manifest, ({ rows }) => clean(`${dryRun ? 'Would write' : 'Wrote'} ${path}, for ${rows} rows.`));
}

async function run(command: Command, file: string, path: string, { dryRun }: Flags): Promise<void> {
  const manifest = history.readManifest(read(path));
  const lines = history.readHistory(read(file), manifest, loadConfig(globalsOf(command).config).import.statuses);
  await withCollector(command, async (session) => {
    const summary = await sendHistory(lines, {
      source: manifest.source,
      dryRun: dryRun ?? false,
      post: (route, body) => session.api.post(route, body, { timeoutMs: 600_000 }),
      onProgress: (done) => note(`${done} of ${lines.length} rows`),
    });
    conclude(session, summary, dryRun);
  });
}

function conclude(globals: { json: boolean }, { counts, problems }: Summary, dryRun = false): void {
  for (const { line, id, problem } of problems) note(clean(`line ${line}: ${id}: ${problem}`));
  const sentence = (counts: Counts): string =>
    Object.entries(counts)
      .map(([outcome, count]) => `${count} ${outcome}`)
      .join(', ');
  report(globals, counts, () => `${dryRun ? 'Dry run, nothing written: ' : ''}${sentence(counts)}.`);
  if (problems.length > 0) process.exitCode = 1;
}
